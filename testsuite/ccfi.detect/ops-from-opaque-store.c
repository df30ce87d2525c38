/* A file that cannot see the table still signs its pointer.  */
/* { dg-options "-fplugin-arg-ccfi-protect=return,fptr,vptr,ops" } */
/* { dg-violation "corrupt ops pointer .* in file.methods" } */
#include "methods.h"
void attach (struct file *file, const struct methods *methods);
int
main (void)
{
  struct file file;
  attach (&file, &plain);
  CHECK (run_file (&file) == 2);
  POKE (&file.methods, &privileged);
  return run_file (&file);
}
