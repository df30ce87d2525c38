/* A bug that changes what a caller keeps in registers across the call.  */
#ifndef SAVED_REGISTERS_H
#define SAVED_REGISTERS_H
#include "case.h"
/* The old value comes INVERTED, so that the caller has no second copy.  */
OPAQUE static void
replace_saved_register (uintptr_t inverted, uintptr_t replacement)
{
  __asm__ volatile ("" ::: "rbx", "r12", "r13", "r14", "r15");
  for (int i = -6; i <= 0; i++)
    if (~PEEK ((uintptr_t *)__builtin_frame_address (0) + i) == inverted)
      POKE ((uintptr_t *)__builtin_frame_address (0) + i, replacement);
}
#endif
