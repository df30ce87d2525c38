/* A structure that is protected as a whole.  */
#include <ccfi.h>

struct __attribute__ ((ccfi_protected)) Holder
{
  long user;
};

#define TAG_PLANE (8UL << 47)
#define FILL(holder, good) new (holder) Holder{ (good) ? 1000 : 7 }

static void
forge (char *bytes)
{
  POKE (bytes, is (target, "other-value") ? 7 : 0);
}

OPAQUE static void
use (Holder *holder)
{
  Holder copy = *holder;
  if (HIDE (&copy)->user != 1000)
    DIVERTED ();
}

#include "slot.h"
