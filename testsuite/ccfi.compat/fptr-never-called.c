/* Null, sentinels and leftovers are loaded, compared and copied but never
 * called.  */
#include "entry.h"
#define TRANSIENT ((int (*) (int)) - 1)
OPAQUE static int (*get (struct entry *e)) (int)
{
  return e->run;
}
OPAQUE static void
copy (struct entry *to, struct entry *from)
{
  to->run = from->run;
}
int
main (void)
{
  struct entry a, b, *zeroed = calloc (1, sizeof a);
  CHECK (!get (zeroed));
  a = ENTRY (0);
  memset (HIDE (&a), 0, sizeof a);
  CHECK (!get (&a));
  a.run = TRANSIENT;
  copy (&b, &a);
  CHECK (get (&b) == TRANSIENT);
  POKE (&a.run, __builtin_return_address (
		    0)); /* as if left on the stack by an earlier call */
  copy (&b, &a);
  a = ENTRY (1);
  CHECK (get (&a) == thrice);
}
