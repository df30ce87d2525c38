/* A leaf that leaves no register for a copy is signed instead.  */
/* { dg-violation "corrupt return address" } */
#include "case.h"
OPAQUE static int
victim (int n)
{
  __asm__ volatile (""
		    :
		    :
		    : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10",
		      "r11", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
		      "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
  POKE (RETURN_SLOT (), STRAY_CODE ());
  return n + 1;
}
int
main (void)
{
  return victim (1) != 2;
}
