/* The module's headers call the target data, but the program has made it
   executable.  The pointer reaches its call as an argument.  */
/* { dg-violation "corrupt function pointer .* in ops.run" } */
#include "ops.h"
#include <sys/mman.h>
/* exit_group (42).  */
_Alignas (4096) static char buffer[4096]
    = "\xb8\xe7\0\0\0\xbf\x2a\0\0\0\x0f\x05";
OPAQUE static int
run_buffer (int (*run) (int))
{
  CHECK (!mprotect (buffer, sizeof buffer, PROT_READ | PROT_EXEC));
  return run (1);
}
int
main (void)
{
  struct ops o;
  fill (&o);
  POKE (&o.run, buffer);
  return run_buffer (o.run);
}
