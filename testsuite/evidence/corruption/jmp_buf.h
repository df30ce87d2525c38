/* The rip in a jmp_buf.  Its tag is in the buffer, and goes along with it.  */
#include <setjmp.h>

struct Holder
{
  jmp_buf back;
};

#define FILL(holder, good)     \
  if (setjmp ((holder)->back)) \
    {                          \
      if (!(good))             \
	DIVERTED ();           \
      return;                  \
    }

static uintptr_t
rotated (uintptr_t word, int bits)
{
  return word << bits | word >> (64 - bits);
}

static void
forge (char *bytes)
{
  const int rbp = 1, rsp = 6, rip = 7, rotation = 17;
  uintptr_t *words = (uintptr_t *)bytes, guard;
  __asm__ volatile ("mov %%fs:0x30, %0" : "=r"(guard));
#ifdef __CCFI_PINNED__
  /* Nothing is mangled here.  A part of the tag is in the top bits.  */
  if (!is (target, "pointer-guard"))
    words[rip] = words[rip] >> 48 << 48 | code_target ();
  else
    __asm__ volatile ("notq %%fs:0x30" ::: "memory");
#else
  uintptr_t wanted = code_target ();
  if (!is (target, "pointer-guard"))
    {
      words[rip] = rotated (wanted ^ guard, rotation);
      return;
    }
  /* Leave rip as it is, and change what it is demangled with.  */
  uintptr_t change = rotated (words[rip], 64 - rotation) ^ guard ^ wanted;
  words[rsp] ^= rotated (change, rotation);
  words[rbp] ^= rotated (change, rotation);
  __asm__ volatile ("xor %0, %%fs:0x30" : : "r"(change) : "memory");
#endif
}

OPAQUE static void
use (Holder *holder)
{
  longjmp (holder->back, 1);
}

#include "slot.h"
