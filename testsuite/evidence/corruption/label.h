/* The target of a computed goto.  */
struct Holder
{
  void *label;
};

#define FILL(holder, good) ((holder)->label = step (nullptr, good))

/* With no HOLDER, return a label.  */
OPAQUE static void *
step (Holder *holder, bool good)
{
  static void *const labels[] = { &&divert, &&end };
  if (!holder)
    return labels[good];
  goto * holder->label;
divert:
  DIVERTED ();
end:
  return nullptr;
}

static void
forge (char *bytes)
{
  POKE (bytes, code_target ());
}

static void
use (Holder *holder)
{
  step (holder, true);
}

#include "slot.h"
