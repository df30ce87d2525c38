/* Stock glibc's pointer guard, which an attacker who can read gets around.  */
#ifndef MANGLING_H
#define MANGLING_H
#include "case.h"

static inline uintptr_t
mangled (uintptr_t pointer)
{
#ifndef __CCFI_PINNED__
  __asm__ ("xor %%fs:0x30, %0; rol $17, %0" : "+r"(pointer));
#endif
  return pointer;
}
#endif
