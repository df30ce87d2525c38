/* ifunc resolvers run before any constructor; also target_clones, asm
 * routines, computed goto.  */
#include "entry.h"
/* { dg-message "return address of .bare. unprotected" "any line" } */
OPAQUE static int
choose (void)
{
  return 1;
}
static int (*resolve (void)) (int)
{
  return choose () ? twice : thrice;
}
int picked (int) __attribute__ ((ifunc ("resolve")));
__attribute__ ((target_clones ("default", "avx2"))) int
cloned (int n)
{
  return twice (n);
}
__attribute__ ((naked, noinline)) int
bare (int n)
{
  __asm__ ("lea 1(%rdi), %eax; ret");
}
OPAQUE static int
threaded (int n)
{
  static void *const ops[] = { &&stop, &&step };
  int total = 0;
step:
  total += twice (n);
  goto *ops[--n > 0];
stop:
  return total;
}
int (*table[]) (int) = { picked, cloned, bare };
int
main (void)
{
  for (int i = 0; i < 3; i++)
    CHECK (HIDE (table)[i](1) == 2);
  CHECK (threaded (3) == 12);
}
