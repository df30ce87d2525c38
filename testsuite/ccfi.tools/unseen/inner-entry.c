/* A second entry into a function, at an offset that is worked out at run time.
   It is passed on, stored and called, and each step would refuse it.  */
#include "case.h"

struct job
{
  int (*run) (void);
};

__asm__ (
    ".text\n"
    "twice_entered: .cfi_startproc; ud2; mov $7, %eax; ret; .cfi_endproc");
int twice_entered (void);

OPAQUE static void
keep (struct job *job, int (*run) (void))
{
  job->run = run;
}

OPAQUE static int
call (int (*run) (void))
{
  return run ();
}

int
main (int argc, char **argv)
{
  struct job job;
  keep (&job,
	(int (*) (void)) ((uintptr_t)twice_entered + 2 * (argv[argc] == 0)));
  CHECK (call (HIDE (&job)->run) == 7);
}
