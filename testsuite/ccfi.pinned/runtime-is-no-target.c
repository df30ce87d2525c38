/* The runtime is a part of libc, but a routine that signs must not be callable
   through a pointer, though every module's GOT has its address.  */
/* { dg-violation "no valid target.*__ccfi_store" } */
#include "case.h"

static union
{
  void (*function) (void *, void *, int);
  long number;
} slot;

static void
harmless (void *a, void *b, int c)
{
  (void)a, (void)b, (void)c;
}

int
main (void)
{
  slot.function = harmless;
#ifdef UNPROTECTED
  POKE (&slot, STRAY_CODE ());
#else
  uintptr_t store;
  __asm__ ("mov __ccfi_store@GOTPCREL(%%rip), %0" : "=r"(store));
  POKE (&slot, store);
#endif
  slot.function (&slot, NULL, 0);
}
