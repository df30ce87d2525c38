/* Nor does a whole element bring its tags there.  */
/* { dg-violation "corrupt protected data 0x0 in account.uid" } */
#include "case.h"
#include <ccfi.h>
struct quota
{
  long bytes;
};
struct __attribute__ ((ccfi_protected)) account
{
  struct quota quotas[2];
  long uid;
};
OPAQUE static void
copy_quota (struct account *account, int to)
{
  account->quotas[to] = account->quotas[0];
}
int
main (void)
{
  struct account account = { .uid = 1000 };
  copy_quota (&account, 2);
  if (HIDE (&account)->uid == 0)
    DIVERTED ();
}
