/* The index of a switch whose default cannot be reached.  */
#include "jump-table.h"

struct Holder
{
  long index;
};

#define FILL(holder, good) ((holder)->index = !(good))

OPAQUE static long
use (Holder *holder)
{
  long result = (long)holder;
  switch (holder->index)
    {
      CASES (result);
    default:
      __builtin_unreachable ();
    }
  return result;
}

/* Point the index at an entry among the attacker's bytes.  */
static void
forge (char *bytes)
{
  uintptr_t table = table_of ((uintptr_t)HIDE (use));
  char *entry = payload + sizeof payload - 8;
  POKE (entry, code_target () - table);
  POKE (bytes, ((uintptr_t)entry - table) / 4);
}

#include "slot.h"
