/* Prints how well each case is protected, by corrupting it in a child.  */
#include "case.h"
#include <sys/wait.h>

enum corruption
{
  OTHER_FUNCTION, /* Only a bound check stops this, */
  NO_FUNCTION,	  /* and the loose check stops this too.  */
  OTHER_CLASS,
  NO_VTABLE,
  RETURN_ADDRESS
};

typedef int (*callback) (int);
int wanted (int);
void corrupt_callback (callback *, corruption);
void probe (const char *name, int (*victim) (corruption));

struct Shape
{
  virtual int area ();
};
Shape *corrupt_shape (corruption);

struct Job
{
  callback run;
};

/* The body of a function that is open to each corruption.  */
#define VICTIM(how)                           \
  if (how == RETURN_ADDRESS)                  \
    {                                         \
      POKE (RETURN_SLOT (), STRAY_CODE ());   \
      return 0;                               \
    }                                         \
  if (how == OTHER_CLASS || how == NO_VTABLE) \
    return corrupt_shape (how)->area () + 1;  \
  Job *job = HIDE (new Job{ wanted });        \
  corrupt_callback (&job->run, how);          \
  return job->run (1) + 1
