/* Nor does it in what a wrapper of calloc has returned.  */
/* { dg-violation "corrupt protected data 0x0 in credentials.uid" } */
#include "tag-table.h"
#include <ccfi.h>
struct __attribute__ ((ccfi_protected)) credentials
{
  long uid;
  char name[8];
};
OPAQUE static void *
xcalloc (size_t count, size_t size)
{
  return calloc (count, size);
}
OPAQUE static void
act_as (const struct credentials *who)
{
  if (who->uid == 0)
    DIVERTED ();
}
int
main (void)
{
  struct credentials *who = xcalloc (1, sizeof *who);
  CHECK (!HIDE (who)->uid);
  who->uid = 1000;
  POKE (who, 0);
  POKE (place_of_tag ((char *)who + (8UL << 47)), 0);
  act_as (who);
}
