/* An overflow sets a protected flag that was never stored to.  */
/* { dg-violation "corrupt protected data 0x1 in session.authenticated" } */
#include "case.h"
#include <ccfi.h>
struct session
{
  char name[4];
  int authenticated __attribute__ ((ccfi_protected));
};
OPAQUE static void
set_name (void *to, const void *name, size_t size)
{
  memcpy (to, name, size);
}
int
main (void)
{
  struct session *s = calloc (1, sizeof *s);
  set_name (s, "eve\0\1", 5);
  if (s->authenticated)
    DIVERTED ();
}
