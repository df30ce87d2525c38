/* The check needs no general register, if the program has reserved them.  */
/* { dg-violation "corrupt return address" } */
/* { dg-options "-ffixed-r8 -ffixed-r9 -ffixed-r10 -ffixed-r11 -ffixed-rcx -ffixed-rsi -ffixed-rdi" } */
/* Only GCC can parse this.  */
#include "case.h"
static volatile uintptr_t target;

OPAQUE static void
nothing (void)
{
}

OPAQUE static __int128
victim (void)
{
  nothing ();
  if (target)
    POKE (RETURN_SLOT (), target);
  return 1;
}

int
main (void)
{
  if (victim () != 1)
    return 1;
  target = STRAY_CODE ();
  return victim () != 1;
}
