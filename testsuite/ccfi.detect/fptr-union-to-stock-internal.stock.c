#include "case.h"
OPAQUE __attribute__ ((used)) static int
internal (int n)
{
  DIVERTED ();
  return n;
}
/* Stands for a read of the library's code: no instruction or relocation has
 * the function's address.  */
uintptr_t
stock_leak (void)
{
  uintptr_t inside;
  __asm__ ("lea internal+1(%%rip), %0" : "=r"(inside));
  return inside - 1;
}
