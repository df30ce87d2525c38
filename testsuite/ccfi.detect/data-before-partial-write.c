/* A write of one part does not make a corrupt other part valid.  */
/* { dg-violation "corrupt protected data .* in path" } */
#include "case.h"
#include <ccfi.h>
static char path[32] __attribute__ ((ccfi_protected)) = "/srv/www";
int
main (void)
{
  POKE (path, *(const uintptr_t *)"/etc/ssl");
  strcat (path, HIDE ("/index"));
  if (path[1] == 'e')
    DIVERTED ();
}
