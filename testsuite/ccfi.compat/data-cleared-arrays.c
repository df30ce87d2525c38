/* An array of structures with protected data may be cleared as a whole.
   Only GCC can parse this.  */
#include "case.h"
struct session
{
  char name[24];
  __attribute__ ((ccfi_protected)) int admin;
};
OPAQUE static void
use_fresh (struct session *session)
{
  CHECK (!session->admin);
  session->admin = 1;
}
OPAQUE static void
clear (struct session *all, size_t count)
{
  memset (all, 0, count * sizeof *all);
}
OPAQUE static void
on_stack (size_t count)
{
  struct session all[count];
  memset (all, 0, sizeof all);
  use_fresh (&all[count - 1]);
  clear (all, count);
  use_fresh (&all[count - 1]);
}
int
main (void)
{
  on_stack (3);
  on_stack (3);
}
