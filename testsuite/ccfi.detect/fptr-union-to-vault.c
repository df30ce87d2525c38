/* The vault lies among constants, but a call of it would not fault.  */
/* Only for abi=sysv.  */
/* { dg-violation "function pointer to no valid target" } */
#include "case.h"

static union
{
  void (*run) (void);
  long word;
} hook;

static void
proper (void)
{
}

int
main (void)
{
  uintptr_t routine;
  __asm__ (".weak __ccfi_sysv_sign_return\n"
	   "mov __ccfi_sysv_sign_return@GOTPCREL(%%rip), %0"
	   : "=r"(routine));
  hook.run = proper;
  /* Past its endbr64.  */
  POKE (&hook, routine ? routine + 4 : STRAY_CODE ());
  HIDE (&hook)->run ();
}
