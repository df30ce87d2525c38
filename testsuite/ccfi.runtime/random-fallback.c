/* RDRAND that fails, or sticks at all ones, is retried and then replaced.  */
#include "spread.h"
#include <x86intrin.h>

static int attempts, failures_left, stuck;

static int
faulty_rdrand (unsigned *bits)
{
  attempts++;
  *bits = stuck ? UINT32_MAX : 0x25;
  return failures_left-- <= 0;
}

#define _rdrand32_step faulty_rdrand /* NOLINT */
#include "libccfi/support/random.c"  /* NOLINT */

struct ccfi_state ccfi_state;

static uintptr_t
draw (void)
{
  return __ccfi_stack_padding ();
}

int
main (void)
{
  CHECK (evenly_spread (draw, 16) && attempts == 0);
  ccfi_state.has_rdrand = true;
  failures_left = 9;
  CHECK (ccfi_random_bits () == 0x25 && attempts == 10);
  failures_left = INT32_MAX;
  CHECK (evenly_spread (draw, 16));
  failures_left = 0;
  stuck = 1;
  CHECK (evenly_spread (draw, 16));
}
