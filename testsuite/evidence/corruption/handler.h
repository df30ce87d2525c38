/* A signal handler, on its way to sigaction.  */
#include <signal.h>

using Holder = struct sigaction;

static void
proper (int)
{
}

#define TAG_PLANE 0
#define FILL(holder, good)              \
  (memset (holder, 0, sizeof (Holder)), \
   (holder)->sa_handler = (good) ? proper : same_type)

static void
forge (char *bytes)
{
  POKE (bytes, code_target ());
}

OPAQUE static void
use (Holder *holder)
{
  CHECK (sigaction (42, holder, nullptr) == 0);
  raise (42);
}

#include "slot.h"
