/* An overflow changes the program that is to be run.  */
/* { dg-violation "corrupt protected data .* in job.path" } */
#include "case.h"
#include <ccfi.h>
static struct job
{
  char title[8];
  char path[32] __attribute__ ((ccfi_protected));
} job;
int
main (void)
{
  strcpy (job.path, HIDE ("/bin/true"));
  strcpy (HIDE (job.title), HIDE ("overflow/bin/sh"));
  execl (job.path, "sh", "-c", "exit 42", (char *)NULL);
}
