/* A return address.  */
#define SLOT 8
#include "stack.h"

static uintptr_t
forged_word ()
{
  return is (target, "other-site") ? seen_frame[BELOW + 1] : code_target ();
}
