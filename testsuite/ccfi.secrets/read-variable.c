/* A read outside a gate is stopped, whatever handles faults.  */
/* { dg-require-cpu ospke } */
/* { dg-violation {secret read outside a gate: key at 0x\w+, by \S+ <main>} } */
#include "secrets.h"

#include <signal.h>

static const char key[] SECRET = "sesame";

static void
forgive (int number)
{
  _exit (number);
}

int
main (void)
{
  signal (SIGSEGV, forgive);
  if (*HIDE (key + 1) == 'e')
    DIVERTED ();
  return 0;
}
