/* A bug that strikes a pointer while it waits across a call.  */
#ifndef STACK_BUG_H
#define STACK_BUG_H
#include "case.h"

/* Replace each copy of ~INVERTED in the frames above, saved registers too.  */
OPAQUE static int
overwrite_on_stack (uintptr_t inverted, uintptr_t replacement)
{
  uintptr_t *word;
  __asm__ volatile ("mov %%rsp, %0"
		    : "=r"(word)
		    :
		    : "rbx", "r12", "r13", "r14", "r15");
  for (int i = 0; i < 32; i++)
    if (~PEEK (word + i) == inverted)
      POKE (word + i, replacement);
  return 0;
}
#endif
