/* The first use of a thread-local is a copy of its bytes, out or in.  */
#include "ops.h"
typedef struct
{
  int (*first) (int), (*second) (int);
} pair;
static int
other (int x)
{
  return x + 5;
}
static __thread pair source = { other, other }, target = { other, other },
		     short_target = { other, other };
OPAQUE static int
call (const pair *p)
{
  return p->first (1) + p->second (1);
}
int
main (void)
{
  static pair copy, fresh = { wanted, wanted };
  memmove (&copy, &source, sizeof copy);
  CHECK (call (&copy) == 12);
  memcpy (&target, &fresh, sizeof target);
  CHECK (call (&target) == 4);
  memcpy (&short_target.first, &fresh.first, sizeof fresh.first);
  CHECK (call (&short_target) == 8);
}
