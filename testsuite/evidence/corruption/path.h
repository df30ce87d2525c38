/* A protected string that only libc writes and reads.  */
#include <ccfi.h>

struct Holder
{
  char path[8] __attribute__ ((ccfi_protected));
};

#define TAG_PLANE (8UL << 47)
#define FILL(holder, good)                        \
  snprintf ((new (holder) Holder)->path, 8, "%s", \
	    HIDE ((good) ? "absent" : "/"))

static void
forge (char *bytes)
{
  POKE (bytes, '/');
}

OPAQUE static void
use (Holder *holder)
{
  if (access (holder->path, F_OK) == 0)
    DIVERTED ();
}

#include "slot.h"
