/* Random bits that depend on nothing in writable memory.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/random.h"

#include <cpuid.h>
#include <x86intrin.h>

enum
{
  RDRAND_ATTEMPTS = 10,
  STACK_PADDINGS = 16,
  STACK_ALIGNMENT = 16
};

void
ccfi_random_start (void)
{
  unsigned eax, ebx, ecx, edx;
  __cpuid (1, eax, ebx, ecx, edx);
  ccfi_state.has_rdrand = ecx & bit_RDRND;
}

__attribute__ ((target ("rdrnd"))) unsigned
ccfi_random_bits (void)
{
  /* Some processors claim success and give all ones for ever.  */
  unsigned bits;
  for (int i = 0; ccfi_state.has_rdrand && i < RDRAND_ATTEMPTS; i++)
    if (_rdrand32_step (&bits) && bits != UINT32_MAX)
      return bits;

  /* The counter goes up in steps, and a loop reads it at even intervals, so
     its low bits alone would not do.  */
  uint64_t mixed = ccfi_mix (__rdtsc (), 0);
  return ccfi_mix (mixed ^ mixed >> 32, 0) >> 32;
}

size_t
__ccfi_stack_padding (void)
{
  return (size_t)(ccfi_random_bits () % STACK_PADDINGS) * STACK_ALIGNMENT;
}
