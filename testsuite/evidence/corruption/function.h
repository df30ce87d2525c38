/* A function pointer.  */
struct Holder
{
  void (*run) (int);
};

static void
proper (int)
{
}

#define TAG_PLANE 0
#define FILL(holder, good) ((holder)->run = (good) ? proper : same_type)

static void
forge (char *bytes)
{
  POKE (bytes, code_target ());
}

OPAQUE static void
use (Holder *holder)
{
  holder->run (42);
}

#include "slot.h"
