/* Stepping through a program, with a SIGTRAP after each instruction.  */
#ifndef TRAP_FLAG_H
#define TRAP_FLAG_H
#include "case.h"
#define TRAP_FLAG 0x100L
OPAQUE static void
trace (long on)
{
  __builtin_ia32_writeeflags_u64 (
      (__builtin_ia32_readeflags_u64 () & ~TRAP_FLAG) | on * TRAP_FLAG);
}
#endif
