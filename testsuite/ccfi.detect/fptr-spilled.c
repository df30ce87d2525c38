/* A pointer that waits on the stack between its check and its call.  */
/* { dg-violation "corrupt function pointer .* in a spill" } */
#include "ops.h"
OPAQUE static void
bug (const struct ops *o, char *end)
{
  uintptr_t stray = STRAY_CODE ();
  for (char *word = __builtin_frame_address (0); word < end; word += 8)
    if (PEEK (word) == PEEK (&o->run))
      POKE (word, stray);
}
OPAQUE static int
victim (struct ops *o, char *end)
{
  int (*run) (int) = o->run;
  __asm__ volatile (""
		    :
		    :
		    : "rbx", "r12", "r13", "r14", "r15", "rax", "rcx", "rdx",
		      "rsi", "rdi", "r8", "r9", "r10", "r11", "memory");
  bug (o, end);
  return run (1) + !__builtin_frame_address (0);
}
int
main (void)
{
  static struct ops o;
  fill (&o);
  return victim (&o, __builtin_frame_address (0)) != 2;
}
