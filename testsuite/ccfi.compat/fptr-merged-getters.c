/* GCC merges functions whose results point to different types of function.  */
#include "case.h"
typedef int narrow (int);
typedef long wide (long, long);
struct hook
{
  void (*run) (void);
};
static int
same (int n)
{
  return n;
}
static long
sum (long a, long b)
{
  return a + b;
}
__attribute__ ((noinline)) static narrow *
get_narrow (struct hook *hook, narrow *otherwise)
{
  return hook ? (narrow *)hook->run : otherwise;
}
__attribute__ ((noinline)) static wide *
get_wide (struct hook *hook, wide *otherwise)
{
  return hook ? (wide *)hook->run : otherwise;
}
int
main (void)
{
  struct hook *volatile none = NULL;
  CHECK (get_narrow (none, HIDE (same)) (1) == 1);
  CHECK (get_wide (none, HIDE (sum)) (1, 2) == 3);
}
