/* A stock library gives a callback back as another type.  */
#include "case.h"

typedef int narrow (int);
typedef int wide (int, int);
void keep (narrow *function);
wide *widened (void);

static int
twice (int n)
{
  return 2 * n;
}

int
main (void)
{
  keep (twice);
  wide *volatile function = widened ();
  CHECK (function (21, 0) == 42);
}
