/* The counts behind stats=.  No verdict depends on them.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_COUNTERS_H
#define CCFI_COUNTERS_H

#include "libccfi/support/runtime.h"

#define CCFI_MISS_INDEX(name) CCFI_MISS_##name,
enum
{
  CCFI_MISSES (CCFI_MISS_INDEX) CCFI_MISS_KINDS
};

struct ccfi_counters
{
  uint64_t return_macs;
  uint64_t misses[CCFI_MISS_KINDS];
  uint64_t pointer_macs;
  uint64_t null_loads;
  /* Whether code that was built to count has run, its returns aside.  */
  bool pointers_counted;
};

CCFI_CHECK_OFFSET (0, struct ccfi_counters, return_macs);
CCFI_CHECK_OFFSET (CCFI_COUNTERS_MISSES, struct ccfi_counters, misses);

static inline bool
ccfi_counting_p (void)
{
  return unlikely (ccfi_state.counters);
}

static inline void
ccfi_count (uint64_t *counter, uint64_t amount)
{
  __atomic_fetch_add (counter, amount, __ATOMIC_RELAXED);
}

/* This thread's share of the MACs that C has computed.  */
extern CCFI_THREAD_LOCAL uint64_t ccfi_own_macs CCFI_INTERNAL;

static inline void
ccfi_count_slow_mac (void)
{
  if (!ccfi_counting_p ())
    return;
  ccfi_own_macs++;
  ccfi_count (&ccfi_state.counters->pointer_macs, 1);
}

/* Take back this thread's MACs since ccfi_own_macs was BEFORE: they were spent
   on counting.  */
static inline void
ccfi_uncount_macs (uint64_t before)
{
  ccfi_count (&ccfi_state.counters->pointer_macs, before - ccfi_own_macs);
  ccfi_own_macs = before;
}

#endif
