/* A copy into one member does not sign the next.  */
/* { dg-violation "corrupt protected data .* in user" } */
#include "case.h"
#include <ccfi.h>
struct user
{
  char name[8];
  unsigned level : 3, admin : 1;
};
static struct user user __attribute__ ((ccfi_protected));
int
main (void)
{
  int ends[2];
  CHECK (!pipe (ends) && write (ends[1], "12345678\10", 9) == 9);
  CHECK (read (ends[0], user.name, (size_t)HIDE ((char *)9)) == 9);
  if (user.admin)
    DIVERTED ();
}
