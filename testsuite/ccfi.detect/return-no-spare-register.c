/* A leaf that leaves no register for a copy is signed instead.  */
/* { dg-violation "corrupt return address" } */
#include "case.h"
#include "vectors.h"
OPAQUE static int
victim (int n)
{
  __asm__ volatile (""
		    :
		    :
		    : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10",
		      "r11", SPARE_VECTORS);
  POKE (RETURN_SLOT (), STRAY_CODE ());
  return n + 1;
}
int
main (void)
{
  return victim (1) != 2;
}
