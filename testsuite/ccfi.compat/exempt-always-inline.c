/* no_ccfi holds for an always_inline function's calls and stores, in code that
   checks and beside a twin that does.  */
/* Only GCC can parse this.  */
#include "case.h"
typedef int (*action) (void);
#define EXEMPT static inline __attribute__ ((always_inline, no_ccfi))
static action kept;
EXEMPT int
enter (action f)
{
  return f ();
}
EXEMPT int
keep_and_enter (action f)
{
  kept = f;
  __asm__ volatile ("" ::: "memory");
  return kept ();
}
__attribute__ ((noinline)) static int
checked (action f)
{
  return f () + 1;
}
__attribute__ ((noinline)) static int
twin (action f)
{
  return enter (f) + 1;
}
OPAQUE static int
either (action f, int trusted)
{
  if (trusted)
    return enter (f) + 1;
  return f () + 1;
}
OPAQUE static int
after_spill (action f)
{
  __asm__ volatile ("" ::: "rbx", "r12", "r13", "r14", "r15");
  return getpid () ? keep_and_enter (f) + enter (f) : 0;
}
static int
seven (void)
{
  return 7;
}
int
main (void)
{
  action label;
  __asm__ ("jmp 2f\n1: mov $7, %%eax; ret\n2: lea 1b(%%rip), %0"
	   : "=r"(label));
  CHECK (checked (HIDE (seven)) == 8 && twin (label) == 8);
  CHECK (either (seven, 0) == 8 && either (label, 1) == 8);
  CHECK (after_spill (label) == 14);
}
