/* A stock library's signal handler goes through the trampoline too.  */
/* { dg-violation "corrupt signal handler or context" } */
#include "case.h"
#include <signal.h>
void stock_install (void);
int
main (void)
{
  stock_install ();
  return raise (SIGUSR1);
}
