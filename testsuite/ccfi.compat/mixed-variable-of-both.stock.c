#include "entry.h"
struct entry registered;
__attribute__ ((constructor)) static void
enrol (void)
{
  registered.run = twice;
}
