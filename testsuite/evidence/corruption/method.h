/* A pointer to a member function.  */
struct Object
{
  virtual void
  unwanted_virtual (int)
  {
    DIVERTED ();
  }

  void
  proper (int)
  {
  }

  void
  unwanted (int)
  {
    DIVERTED ();
  }
};

struct Holder
{
  void (Object::*run) (int);
};

#define TAG_PLANE 0
#define FILL(holder, good) \
  ((holder)->run = (good) ? &Object::proper : &Object::unwanted)

static void
forge (char *bytes)
{
  Holder valid;
  valid.run
      = is (target, "virtual") ? &Object::unwanted_virtual : &Object::unwanted;
  bool method = is (target, "virtual") || is (target, "same-type");
  POKE (bytes, method ? PEEK (&valid) : code_target ());
}

/* _exit will take the low byte of "this" for its status.  */
OPAQUE static void
use (Holder *holder)
{
  alignas (256) static char room[256];
  Object *object = new (room + 42) Object;
  (HIDE (object)->*holder->run) (42);
}

#include "slot.h"
