// Transactions store callbacks and make objects, commit or cancel, and race.
// Only for abi=sysv.  Only GCC can parse this.
/* { dg-options "-fgnu-tm -fno-lto" } */
/* { dg-skip-with "--gc-sections" "stock -fgnu-tm loses its clones so" } */
#include "case.h"
#include <thread>
typedef int (*Callback) (int) transaction_safe;
static int
twice (int n) transaction_safe
{
  return 2 * n;
}
static int
thrice (int n) transaction_safe
{
  return 3 * n;
}
struct Entry
{
  int key;
  Callback run;
};
struct Shape
{
  virtual int
  sides () transaction_safe
  {
    return 4;
  }
};
static Entry shared = { 2, twice }, other = { 3, thrice };
static Shape *shape;
static __attribute__ ((ccfi_protected)) int owner;
__attribute__ ((noinline)) static void
change (Entry *entry, int way) transaction_safe
{
  owner = way + 1;
  if (way == 0)
    entry->key = 3, entry->run = thrice;
  else if (way == 1)
    *entry = other;
  else if (way == 2)
    memcpy (entry, &other, sizeof other);
  else
    entry->key = 2, entry->run = twice;
}
OPAQUE static void
try_change (int way, bool cancel)
{
  __transaction_atomic
  {
    change (&shared, way);
    if (cancel)
      __transaction_cancel;
  }
}
OPAQUE static bool
try_calls (bool cancel)
{
  bool right = true;
  __transaction_atomic
  {
    delete shape;
    shape = new Shape;
    right = shared.run (shape->sides ()) == 4 * shared.key;
    if (cancel)
      __transaction_cancel;
  }
  return right;
}
static void
work ()
{
  for (int i = 0; i < 400; i++)
    {
      try_change (i % 4, i % 3 == 0);
      CHECK (try_calls (i % 5 == 0));
    }
}
int
main ()
{
  for (int way = 0; way < 3; way++)
    {
      HIDE (&shared)->run = twice;
      try_change (way, true);
      CHECK (HIDE (&shared)->run (1) == 2 && !owner);
    }
  std::thread second (work);
  work ();
  second.join ();
  CHECK (HIDE (&shared)->run (1) == shared.key && HIDE (shape)->sides () == 4);
  CHECK (owner);
}
