/* An exception table's bytes may spell a function's address by chance.  */
/* { dg-options "-fno-pie -no-pie" } */
/* { dg-violation "function pointer to no valid target" } */
#include "case.h"

__attribute__ ((used)) OPAQUE void
only_called (void)
{
  DIVERTED ();
}

OPAQUE static void
has_table (void)
{
  __asm__ (".cfi_personality 3, _exit\n"
	   ".cfi_lsda 3, 1f\n"
	   ".pushsection .gcc_except_table, \"a\"\n"
	   ".balign 4\n"
	   "1: .byte 0xff, 0xff, 1, 4\n"
	   ".long only_called\n"
	   ".popsection");
}

static void (*volatile loose) (void);

int
main (void)
{
  uintptr_t target;
  has_table ();
  /* Neither a lea of the function nor its address as an immediate.  */
  __asm__ ("mov $only_called + 1, %k0" : "=r"(target));
  POKE (&loose, target - 1);
  loose ();
}
