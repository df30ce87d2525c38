/* No copy makes a swapped table valid.  */
/* { dg-options "-fplugin-arg-ccfi-protect=return,fptr,vptr,ops" } */
/* { dg-violation "corrupt ops pointer" } */
#include "methods.h"
static struct file first = { "", &plain }, second, third, fourth;
OPAQUE static void
copy (struct file *to, const struct file *from)
{
  to->methods = from->methods;
}
int
main (void)
{
  POKE (&first.methods, &privileged);
  *HIDE (&second) = first;
  memcpy (HIDE (&third), &second, sizeof third);
  copy (&fourth, &third);
  return run_file (&fourth);
}
