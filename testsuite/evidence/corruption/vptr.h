/* A vtable pointer.  */
struct Base
{
  virtual void run () = 0;
};

struct Holder : Base
{
  void
  run () override
  {
  }
};

struct Sibling : Base
{
  void
  run () override
  {
    DIVERTED ();
  }
};

struct Unrelated
{
  virtual void
  start ()
  {
    DIVERTED ();
  }
};

#define TAG_PLANE 0
#define FILL(holder, good) \
  ((good) ? (void)new (holder) Holder : (void)new (holder) Sibling)

static void
forge (char *bytes)
{
  static uintptr_t fake_table[3];
  POKE (&fake_table[2], HIDE (same_type));
  POKE (bytes, is (target, "sibling")	  ? PEEK (new Sibling)
	       : is (target, "unrelated") ? PEEK (new Unrelated)
					  : (uintptr_t)&fake_table[2]);
}

OPAQUE static void
use (Base *object)
{
  object->run ();
}

#include "slot.h"
