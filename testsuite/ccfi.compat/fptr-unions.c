/* An interpreter's tagged value, and a structure inside a union.  */
#include "entry.h"
struct value
{
  union
  {
    double number;
    long bits;
    int (*run) (int);
    struct entry entry;
  } as;
  int tag;
};
OPAQUE static void
move (struct value *to, const struct value *from)
{
  to->as.bits = from->as.bits;
}
OPAQUE static void
assign (struct value *to, const struct value *from)
{
  *to = *from;
}
OPAQUE static void
check (struct entry *e)
{
  CHECK_ENTRY (*e);
}
int
main (void)
{
  struct value a = { .as.run = twice }, b;
  move (&b, &a);
  CHECK (b.as.run (2) == 4);
  a.as.entry = ENTRY (1);
  assign (&b, &a);
  check (&b.as.entry);
}
