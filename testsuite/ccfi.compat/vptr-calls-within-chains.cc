// Each stage of construction and destruction may make virtual calls, on only
// some of its paths, and in a loop over several objects.
#include "case.h"
#include <new>
struct Base;
OPAQUE static int level_of (Base *object);
static int seen;

struct Base
{
  Base (int look) : look (look)
  {
    note (1);
  }
  OPAQUE virtual ~Base ()
  {
    note (1);
  }
  virtual int
  level ()
  {
    return 1;
  }
  void
  note (int stage)
  {
    if (look == stage)
      seen = seen * 10 + level_of (this);
  }
  int look;
};
template <int Level, typename Parent> struct Stage : Parent
{
  Stage (int look) : Parent (look)
  {
    if (Level % 2)
      this->note (Level);
  }
  ~Stage ()
  {
    if (Level % 2)
      this->note (Level);
  }
  int
  level () override
  {
    return Level;
  }
};
typedef Stage<4, Stage<3, Stage<2, Base>>> Leaf;

static int
level_of (Base *object)
{
  return object->level ();
}

OPAQUE static void
make (Leaf *objects, int count, int look)
{
  for (int i = 0; i < count; i++)
    new (objects + i) Leaf (look);
}

int
main ()
{
  const int expected[] = { 0, 1111, 0, 3333 };
  Leaf *objects = (Leaf *)malloc (2 * sizeof (Leaf));
  for (int look = 0; look < 4; look++)
    {
      seen = 0;
      make (objects, 2, look);
      CHECK (level_of (objects) == 4 && level_of (objects + 1) == 4);
      objects[0].~Leaf ();
      objects[1].Leaf::~Leaf ();
      CHECK (seen == expected[look]);
    }
  free (objects);
}
