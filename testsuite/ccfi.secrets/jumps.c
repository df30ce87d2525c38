/* longjmp and fork, within a gate and out of it.  */
#include "secrets.h"

#include <setjmp.h>
#include <sys/wait.h>

static int secret SECRET = 5;
static jmp_buf outside;

GATE static void
jump (jmp_buf where)
{
  longjmp (where, secret);
}

GATE static void
stay_then_leave (void)
{
  jmp_buf inside;
  if (!setjmp (inside))
    jump (inside);
  secret++;
  HIDE (longjmp) (outside, secret);
}

GATE static int
split (void)
{
  return fork () ? 0 : secret;
}

int
main (void)
{
  for (volatile int i = 0; i < 5000; i++)
    switch (setjmp (outside))
      {
      case 0:
	jump (outside);
      default:
	abort ();
      case 5:
	CHECK (CLOSED (&secret));
      }
  if (!setjmp (outside))
    stay_then_leave ();
  CHECK (CLOSED (&secret));

  int status, in_child = split ();
  CHECK (CLOSED (&secret));
  if (in_child)
    _exit (in_child);
  CHECK (wait (&status) > 0 && WEXITSTATUS (status) == 6);
  return 0;
}
