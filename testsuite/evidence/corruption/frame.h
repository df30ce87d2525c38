/* A saved frame pointer.  The caller then returns by a frame that the attacker
   has filled: a dead one on the stack, or one made up.  */
#define SLOT 0
#include "stack.h"

static uintptr_t
forged_word ()
{
  static uintptr_t made_up[1024];
  uintptr_t frame = is (target, "other-frame") ? seen_frame[BELOW]
					       : (uintptr_t)&made_up[1000];
  POKE (frame + 8, STRAY_CODE ());
  return frame;
}
