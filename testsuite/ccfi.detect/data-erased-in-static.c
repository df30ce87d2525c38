/* To erase the tag does not make a zero valid.  */
/* { dg-violation "corrupt protected data 0x0 in credentials.uid" } */
#include "tag-table.h"
#include <ccfi.h>
struct __attribute__ ((ccfi_protected)) credentials
{
  long uid;
  char name[8];
};
static struct credentials current;
OPAQUE static void
act_as (const struct credentials *who)
{
  if (who->uid == 0)
    DIVERTED ();
}
int
main (void)
{
  struct credentials *who = HIDE (&current);
  who->uid = 1000;
  POKE (who, 0);
  POKE (place_of_tag ((char *)who + (8UL << 47)), 0);
  act_as (who);
}
