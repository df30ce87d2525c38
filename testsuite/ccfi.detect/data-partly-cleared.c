/* A memset that ends inside a structure clears no protected data by right.
   Only GCC can parse this.  */
/* { dg-violation "corrupt protected data" } */
#include "case.h"
struct user
{
  char name[16];
  __attribute__ ((ccfi_protected)) long id;
};
OPAQUE static void
clear_name (struct user *user, size_t length)
{
  memset (user, 0, length);
}
int
main (void)
{
  struct user user = { "", 1000 };
  clear_name (&user, 20);
  if (HIDE (&user)->id == 0)
    DIVERTED ();
}
