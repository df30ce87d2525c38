/* Hook chaining as in Perl's wrap_op_checker: a stock library stores the
 * previous hook through a pointer to our static.  */
#include "case.h"
typedef int (*hook) (int);
void wrap_hook (hook mine, hook *previous);
int run_hook (int);
static hook next;
static int
mine (int n)
{
  return next (n) + 1;
}
int
main (void)
{
  wrap_hook (mine, &next);
  CHECK (run_hook (21) == 43);
}
