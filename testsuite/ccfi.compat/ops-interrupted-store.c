/* An ops pointer is valid at each point of its replacement.  */
/* { dg-options "-fplugin-arg-ccfi-protect=return,fptr,vptr,ops" } */
#include "methods.h"
#include <signal.h>
#include <sys/time.h>
static const struct methods other = { 2, "other", wanted };
static struct file shared = { "", &plain };
static volatile int looks;
static void
look (int number)
{
  CHECK (number && run_file (&shared) == 2);
  looks++;
}
OPAQUE static void
replace (const struct methods **slot, const struct methods *table)
{
  *slot = table;
}
int
main (void)
{
  signal (SIGALRM, look);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 300 }, { 0, 300 } }, 0);
  for (unsigned i = 0; looks < 500; i++)
    replace (&shared.methods, i % 2 ? &plain : &other);
}
