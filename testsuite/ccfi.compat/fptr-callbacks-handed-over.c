/* The checks of callbacks for another file leave each argument in its place.
 */
#include "entry.h"
typedef int (*callback) (int);
struct large
{
  long words[40];
};
struct large mixed (double x, callback a, struct entry e, long n, callback b,
		    struct large l, callback c);
int main (void);
long several (callback a, callback b, callback c, long n);

OPAQUE static long
in_tail (callback a, callback b, callback c)
{
  return several (c, b, a, (long)__builtin_return_address (0) | 1);
}
OPAQUE static long
in_tail_by_pointer (long (*to) (callback, callback, callback, long),
		    callback a, callback b)
{
  return to (a, b, twice, 1);
}
OPAQUE static long
with_others (callback a, callback b, struct large *l)
{
  return mixed (0.5, a, ENTRY (1), (long)main + 1, b, *l, a).words[39];
}
int
main (void)
{
  struct large l = { .words[39] = 100 };
  CHECK (in_tail (twice, twice, thrice) == 322);
  CHECK (in_tail_by_pointer (several, twice, thrice) == 232);
  CHECK (with_others (twice, thrice, &l) == 110);
}
