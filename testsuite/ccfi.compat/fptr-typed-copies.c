/* Structures with callbacks are assigned, passed, returned and nested.  */
#include "entry.h"
struct big
{
  struct entry rows[40];
  struct entry last;
};
struct __attribute__ ((packed)) odd
{
  char tag;
  int (*run) (int);
};
OPAQUE static struct entry
small (struct entry e)
{
  CHECK_ENTRY (e);
  return ENTRY (e.key + 1);
}
OPAQUE static struct big
large (struct big b)
{
  CHECK_ENTRY (b.rows[7]);
  b.last = b.rows[3];
  return b;
}
OPAQUE static void
spread (int (**to) (int), int (*const *from) (int), int n)
{
  for (int i = 0; i < n; i++)
    to[i] = from[i];
}
int
main (void)
{
  static const struct entry fixed[] = { { 0, twice }, { 1, thrice } };
  int (*from[8]) (int)
      = { twice, thrice, twice, thrice, twice, thrice, twice, thrice },
      (*to[8]) (int);
  struct big b = { 0 };
  struct odd o[2] = { { 0, twice }, { 1, thrice } };
  for (int i = 0; i < 40; i++)
    b.rows[i] = small (HIDE (fixed)[i & 1]);
  b = large (b);
  CHECK_ENTRY (b.last);
  spread (to, from, 8);
  for (int i = 0; i < 8; i++)
    CHECK (to[i](1) == 2 + (i & 1));
  HIDE (o)[0] = HIDE (o)[1];
  CHECK (HIDE (o)->run (1) == 3);
}
