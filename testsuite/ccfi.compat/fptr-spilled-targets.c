/* A target that is checked again after a spill keeps its arguments, and may be
   a stand-in.  __tls_get_addr and memcpy come between check and call here.  */
/* { dg-options "-fPIC -ftls-model=global-dynamic" } */
/* { dg-skip-with "=gold*-flto" "gold misses __cpu_model after LTO" } */
#include "case.h"
#include <ccfi.h>
#include <signal.h>
struct large
{
  char bytes[20000];
};
typedef double wide __attribute__ ((vector_size (32)));
__thread int numbers[2] = { 2, 1 };
__thread struct sigaction old_action;

static double
sum (struct large l, int a, int b, int c, int d, int e, int f, double g,
     double h)
{
  return l.bytes[7] + a + b + c + d + e + f + g + h;
}
static int
compare (const void *a, const void *b)
{
  return *(const int *)a - *(const int *)b;
}
__attribute__ ((target ("avx"))) static double
last (int *unused, wide w)
{
  (void)unused;
  return w[3];
}
/* Return the static chain.  */
__attribute__ ((naked, no_ccfi)) static void *
chain (int *unused)
{
  __asm__ ("mov %r10, %rax; ret");
}
static struct
{
  __typeof__ (chain) *chain;
  __typeof__ (sum) *sum;
  __typeof__ (last) *last;
  void *(*copy) (void *, const void *, size_t);
} hooks = { chain, sum, last, memcpy };

__attribute__ ((target ("avx"))) OPAQUE static double
pass_wide (void)
{
  return HIDE (&hooks)->last (numbers, (wide){ 1, 2, 3, 4 });
}
OPAQUE static void *
copy_in_tail (const int *from)
{
  return HIDE (&hooks)->copy (numbers, from, sizeof *from);
}
OPAQUE static void *
pass_chain (void *link)
{
  return __builtin_call_with_static_chain (HIDE (&hooks)->chain (numbers),
					   link);
}
int
main (void)
{
  static struct large l = { "1234567\1" };
  /* The last round finds the verdicts in the cache.  */
  for (int round = 0; round < 3; round++)
    {
      CHECK (HIDE (&hooks)->sum (l, 1, 2, 3, 4, 5, 6, 0.5, 0.25) == 22.75);
      CHECK (!__builtin_cpu_supports ("avx") || pass_wide () == 4);
      CHECK (pass_chain (&l) == &l);
    }
  qsort (numbers, 2, sizeof *numbers, compare);
  CHECK (numbers[0] == 1 && !sigaction (SIGUSR1, NULL, &old_action));
  CHECK (copy_in_tail (&(int){ 9 }) == numbers && numbers[0] == 9);
}
