// What an exit handler made loose is strict again for the next thread.
/* { dg-violation "corrupt vtable pointer" } */
#include "shapes.h"
#include <thread>
static void
work (bool attack)
{
  thread_local Wanted object;
  if (attack)
    POKE (&object, PEEK (make (false)));
  use (&object);
}
int
main ()
{
  std::thread (work, false).join ();
  std::thread (work, true).join ();
}
