/* An object is checked before a callee that knows nothing of it gets it.  */
/* { dg-violation "corrupt protected data .* in current" } */
#include "case.h"
#include <ccfi.h>
struct credentials
{
  long uid, gid;
};
static struct credentials current __attribute__ ((ccfi_protected))
= { 1000, 1000 };
OPAQUE static void
join_group (struct credentials *who)
{
  who->gid = 100;
}
int
main (void)
{
  join_group (&current);
  POKE (&current, 0);
  join_group (&current);
  if (current.uid == 0)
    DIVERTED ();
}
