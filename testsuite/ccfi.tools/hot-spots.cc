/* Two functions make nearly all the checks, for an eighth of a second.  With
   "apart", a thread of a child does that work.  */
#include "case.h"
#include <cstring>
#include <ctime>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

/* So the overhead is 100% on any machine.  */
#ifdef __CCFI__
#define PER_SECOND 8
#else
#define PER_SECOND 16
#endif

struct base
{
  virtual void
  idle ()
  {
  }
};

struct counter
{
  virtual int next (int n) = 0;
};

static int
add_one (int n)
{
  return n + 1;
}

int (*hook) (int) = add_one;

/* It is called through a thunk.  */
struct stepper : base, counter
{
  int next (int n) override;
};

int
stepper::next (int n)
{
  return hook (hook (hook (n))) + 1;
}

OPAQUE static int
first_of (const char *text)
{
  return *text;
}

extern "C" OPAQUE int
with_array (int n)
{
  char text[8] = { (char)n };
  return hook (hook (hook (hook (n)))) + first_of (text);
}

OPAQUE static void
work (counter *steps)
{
  while (clock () < CLOCKS_PER_SEC / PER_SECOND)
    for (int i = 0; i < 50000; i++)
      with_array (steps->next (i));
}

int
main (int argc, char **argv)
{
  stepper steps;
  int status = 0;
  if (argc < 2 || strcmp (argv[1], "apart") != 0)
    work (&steps);
  else if (fork () == 0)
    std::thread (work, &steps).join ();
  else
    wait (&status);
  return status != 0;
}
