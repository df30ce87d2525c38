/* An always_inline function keeps its checks in a function that has none.  */
/* { dg-violation "function pointer to no valid target" } */
/* Only GCC can parse this.  */
#include "case.h"
typedef int (*action) (void);
static inline __attribute__ ((always_inline)) int
enter (action f)
{
  return f ();
}
OPAQUE __attribute__ ((no_ccfi)) static int
either (action f, int trusted)
{
  if (trusted)
    return f () + 1;
  return enter (f) + 1;
}
__attribute__ ((no_ccfi)) int
main (void)
{
  return either ((action)STRAY_CODE (), 0);
}
