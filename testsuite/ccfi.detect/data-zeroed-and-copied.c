/* A protected user ID is zeroed, and the copy of that is no better.  */
/* { dg-violation "corrupt protected data 0x0 in user.id" } */
#include "case.h"
#include <ccfi.h>
struct user
{
  long id __attribute__ ((ccfi_protected));
};
static struct user current = { 1000 }, copy;
int
main (void)
{
  POKE (&current, 0);
  *HIDE (&copy) = current;
  if (HIDE (&copy)->id == 0)
    DIVERTED ();
}
