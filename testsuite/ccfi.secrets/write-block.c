/* The report blames the caller of a routine of libc's.  */
/* { dg-require-cpu ospke } */
/* { dg-violation {secret written outside a gate: a block from \S+ <allocate> at 0x\w+, by \S+ <main>} } */
#include "secrets.h"

#include <signal.h>

OPAQUE static char *
allocate (void)
{
  return HIDE ((char *)ccfi_secret_alloc (100));
}

int
main (void)
{
  signal (SIGSEGV, SIG_DFL);
  char *block = allocate ();
  HIDE (memset) (block + 10, 1, 50);
  DIVERTED ();
  return 0;
}
