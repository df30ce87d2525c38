// After each instruction of a constructor, the object's vtable pointer is
// valid: the old one or the new.  The runtime keeps the old tag in another
// place once a thread has existed.
#include "case.h"
#include "trap-flag.h"

#include <csignal>
#include <new>
#include <thread>

namespace
{

struct shape
{
  virtual int
  sides ()
  {
    return 0;
  }
};

template <int SIDES> struct polygon : shape
{
  int
  sides () override
  {
    return SIDES;
  }
};

shape *volatile watched;
volatile int sightings[5];

void
look (int)
{
  int sides = watched->sides ();
  sightings[sides] = sightings[sides] + 1;
}

// Many, since the place of the old tag depends on the object's.
void
replace_many ()
{
  shape objects[16];
  for (shape &object : objects)
    {
      watched = new (HIDE (&object)) polygon<3>;
      sightings[3] = 0;
      sightings[4] = 0;
      trace (1);
      new (watched) polygon<4>;
      trace (0);
      CHECK (sightings[3] && sightings[4]);
    }
}

} // namespace

int
main ()
{
  signal (SIGTRAP, look);
  replace_many ();
  std::thread ([] {}).join ();
  replace_many ();
}
