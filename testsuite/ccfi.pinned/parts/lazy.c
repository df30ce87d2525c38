/* Its first call of snprintf and its first use of TLS go through ld.so.  */
#include "case.h"

/* Too large for the static TLS area.  */
__thread char large[1 << 16];

double
use_loader (double a, double b, double c, double d)
{
  large[0]++;
  char text[32];
  snprintf (text, sizeof text, "%g %g %g %g %g", a, b, c, d, a + d);
  CHECK (strcmp (text, "1 2 3 4 5") == 0);
  return a * large[0];
}
