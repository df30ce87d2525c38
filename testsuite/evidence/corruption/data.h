/* Data with the attribute ccfi_protected.  */
#include <ccfi.h>

struct Holder
{
  long user __attribute__ ((ccfi_protected));
};

#define TAG_PLANE (8UL << 47)
#define FILL(holder, good) ((holder)->user = (good) ? 1000 : 7)

static void
forge (char *bytes)
{
  POKE (bytes, is (target, "zero") ? 0 : 7);
}

OPAQUE static void
use (Holder *holder)
{
  if (holder->user != 1000)
    DIVERTED ();
}

#include "slot.h"
