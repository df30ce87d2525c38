/* What a gate has left on its stack is secret too.  */
/* { dg-require-cpu ospke } */
/* { dg-violation {secret read outside a gate: a gate's local} } */
#include "secrets.h"

GATE static void *
leave_local (void)
{
  unsigned char local[20 * KEY_SIZE];
  make_key (HIDE (local));
  return HIDE (local);
}

int
main (void)
{
  if ((unsigned char)PEEK (leave_local ()) == 0x5b)
    DIVERTED ();
  return 0;
}
