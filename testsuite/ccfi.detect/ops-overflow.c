/* An overflow gives an object another valid table.  */
/* { dg-options "-fplugin-arg-ccfi-protect=return,fptr,vptr,ops" } */
/* { dg-violation "corrupt ops pointer .* in file.methods" } */
#include "methods.h"
int
main (void)
{
  struct file *file = malloc (sizeof *file), forged = { "", &privileged };
  file->methods = &plain;
  for (size_t i = 0; i < sizeof forged; i += 8)
    POKE (file->name + i, PEEK ((char *)&forged + i));
  return run_file (file);
}
