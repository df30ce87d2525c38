/* A stock library loads another for its own use, as NSS, PAM and OpenSSL do.
 * Neither has seen our types.  */
/* { dg-violation "corrupt function pointer .* in ops.run" } */
#include "ops.h"
int stock_load (void);
int
main (void)
{
  struct ops o;
  CHECK (stock_load ());
  fill (&o);
  POKE (&o.run, UNWANTED ());
  return o.run (1) != 2;
}
