/* Control leaves or re-enters frames by longjmp, contexts, fork and vfork.  */
#include "case.h"
#include <setjmp.h>
#include <sys/wait.h>
#include <ucontext.h>
static jmp_buf home;
static ucontext_t outer, inner;
static int steps;
OPAQUE static int
dive (int n)
{
  if (!n)
    longjmp (home, 7);
  return dive (n - 1) + steps;
}
OPAQUE static void
yield (void)
{
  steps++;
  swapcontext (&inner, &outer);
}
static void
coroutine (void)
{
  yield ();
  yield ();
}
OPAQUE static int
status (pid_t child)
{
  int s;
  waitpid (child, &s, 0);
  return WEXITSTATUS (s);
}
OPAQUE static pid_t
split (void)
{
  pid_t child = fork ();
  getpid ();
  return child;
}
int
main (void)
{
  static char stack[1 << 16];
  if (!setjmp (home))
    dive (20);
  getcontext (&inner);
  inner.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
  inner.uc_link = &outer;
  makecontext (&inner, coroutine, 0);
  for (int i = 0; i < 3; i++)
    swapcontext (&outer, &inner);
  CHECK (steps == 2);
  pid_t child = split ();
  if (!child)
    _exit (3);
  CHECK (status (child) == 3);
  child = vfork ();
  if (!child)
    _exit (4);
  CHECK (status (child) == 4);
}
