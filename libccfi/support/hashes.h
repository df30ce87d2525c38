/* How addresses are spread over the runtime's small tables, in C and in
   assembly.  None of this is secret.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_HASHES_H
#define CCFI_HASHES_H

#define CCFI_GOLDEN_RATIO 0x9e3779b97f4a7c15
#define CCFI_CALLABLE_MULTIPLIER 0x61c88647

#define CCFI_CALLABLE_TAG_BITS 10
#define CCFI_VPTR_PREDECESSOR_BITS 12
/* So many of those are enough for one thread, and spare its cache.  */
#define CCFI_LONE_VPTR_PREDECESSORS 512
#define CCFI_STAND_IN_BITS 10

#ifndef __ASSEMBLER__

#include <stdint.h>

/* Spread the bits of A and B; the top ones are best.  */
static inline uint64_t
ccfi_mix (uint64_t a, uint64_t b)
{
  return (a ^ b * CCFI_GOLDEN_RATIO >> 7) * CCFI_GOLDEN_RATIO;
}

/* Return an index of that many BITS for the address of a FUNCTION.  */
static inline uint32_t
ccfi_function_index (uintptr_t function, int bits)
{
  return (uint32_t)function * CCFI_CALLABLE_MULTIPLIER >> (32 - bits);
}

#endif /* !__ASSEMBLER__ */
#endif
