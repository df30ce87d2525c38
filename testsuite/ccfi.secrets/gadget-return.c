/* The gate's own return address waits in ordinary memory.  */
/* { dg-violation {corrupt return address} } */
#include "secrets.h"

static uintptr_t stray;
static char *slot;

GATE static void
gate (void)
{
  /* Stands for another thread, which overwrites it meanwhile.  */
  POKE (slot, stray);
}

OPAQUE static void
call_gate (void)
{
  __asm__ volatile ("lea -8(%%rsp), %0" : "=r"(slot));
  gate ();
  __asm__ volatile ("");
}

int
main (void)
{
  stray = STRAY_CODE ();
  call_gate ();
  return 0;
}
