/* The address is overwritten before a shrink-wrapped prologue signs it.  */
/* { dg-violation "corrupt return address" } */
#include "case.h"
OPAQUE static int
victim (char **where, uintptr_t what, int n)
{
  POKE (*where, what);
  return n ? getpid () + getppid () + n : 0;
}
/* The slot is the word below the stack pointer at the call.  */
OPAQUE static int
caller (int n)
{
  char *slot;
  __asm__ volatile ("lea -8(%%rsp), %0" : "=r"(slot) : "r"(&slot));
  return victim (&slot, STRAY_CODE (), n) + 1;
}
int
main (int argc, char **argv)
{
  (void)argv;
  return !caller (argc);
}
