/* Nor does it help to pass and return the object by value.  */
/* { dg-options "-fplugin-arg-ccfi-protect=return,fptr,vptr,ops" } */
/* { dg-violation "corrupt ops pointer" } */
#include "methods.h"
OPAQUE static struct file
relay (struct file file)
{
  return file;
}
int
main (void)
{
  struct file file = { "", &plain };
  POKE (&file.methods, &privileged);
  struct file copy = relay (file);
  return run_file (&copy);
}
