/* Function pointers pass through void *, integers, other function types and
 * varargs.  */
#include "entry.h"
#include <stdarg.h>
struct slots
{
  void *cookie;
  uintptr_t tagged;
  void (*generic) (void);
  void (*drop) (void *);
} slots;
static int dropped;
static void
drop_entry (struct entry *e)
{
  dropped = e->key;
}
OPAQUE static void
fill (void)
{
  slots = (struct slots){ (void *)twice, (uintptr_t)thrice ^ 0x5555,
			  (void (*) (void))twice,
			  (void (*) (void *))drop_entry };
}
OPAQUE static int
call (int n, ...)
{
  va_list ap;
  va_start (ap, n);
  n = va_arg (ap, int (*) (int)) (n);
  va_end (ap);
  return n;
}
int
main (void)
{
  fill ();
  CHECK (((int (*) (int))slots.cookie) (1) == 2);
  CHECK (((int (*) (int)) (slots.tagged ^ 0x5555)) (1) == 3);
  CHECK (((int (*) (int))slots.generic) (1) == 2);
  slots.drop (&ENTRY (9));
  CHECK (dropped == 9 && call (2, thrice) == 6);
}
