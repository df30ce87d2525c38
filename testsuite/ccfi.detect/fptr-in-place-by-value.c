/* A table whose address is never taken is returned, and then passed on
   with no copy.  Neither step makes a corrupt pointer valid.  */
/* { dg-violation "corrupt function pointer .* in type table at" } */
#include "ops.h"
struct table
{
  struct ops rows[12];
};
#define LANDMARK 0x6b72616d646e616cUL

OPAQUE static void
corrupt_marked_row (void)
{
  uintptr_t *word = __builtin_frame_address (0);
  while (PEEK (word) != LANDMARK || PEEK (word + 1) != 7)
    word++;
  POKE (word + 2, UNWANTED ());
}

OPAQUE static struct table
make (int marked)
{
  struct table t;
  for (int i = 0; i < 12; i++)
    {
      for (int j = 0; j < 16; j++)
	t.rows[i].name[j] = "landmark\0\0\0\0\0\0\0"[j];
      t.rows[i].name[8] = (char)(i == marked ? 7 : 0);
      t.rows[i].run = wanted;
    }
  corrupt_marked_row ();
  return t;
}

OPAQUE static int
apply (struct table t, int row)
{
  return t.rows[row].run (1);
}

int
main (void)
{
  struct ops o;
  fill (&o);
  struct table t = make (7);
  CHECK (apply (t, 6) == 2);
  return apply (t, 7) != 2;
}
