/* Marks read fields that the program only copies, and take addresses that it
   does not.  Neither may draw a warning.  */
/* { dg-options "-O2 -Wall -Wextra -Werror -D_FORTIFY_SOURCE=3" } */
#include <stdlib.h>
#include <string.h>
struct ops
{
  int used;
  char name[16];
  int (*run) (int);
};
void take (struct ops o);
void
partly (struct ops *out)
{
  struct ops o;
  o.used = 0;
  *out = o;
  take (o);
}
struct ops
sometimes (int used)
{
  struct ops o;
  o.used = used;
  if (used)
    o.run = abs;
  return o;
}
struct ops *
grow (struct ops *all, size_t count)
{
  struct ops *more = malloc (2 * count * sizeof *all);
  if (more)
    memcpy (more, all, count * sizeof *all);
  free (all);
  return more;
}
/* { dg-final { scan-assembler {__ccfi_drop_block} } } */
