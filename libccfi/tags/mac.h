/* Blocks and their MACs, wherever the key lives.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_MAC_H
#define CCFI_MAC_H

#include "libccfi/support/counters.h"

static inline uint64_t
ccfi_block_low (uintptr_t pointer, enum ccfi_domain domain, uint64_t detail)
{
  return pointer << 16 >> 16 | (uint64_t)domain << CCFI_BLOCK_DOMAIN_SHIFT
	 | detail << CCFI_BLOCK_DETAIL_SHIFT;
}

/* Return BLOCK's MAC with FIELDS in its low bits.  */
static inline uint64_t
ccfi_sign (struct ccfi_block block, uint32_t fields)
{
  ccfi_count_slow_mac ();
  return ccfi_mac (block) >> CCFI_TAG_FIELD_BITS << CCFI_TAG_FIELD_BITS
	 | fields;
}

/* Whether TAG is what ccfi_sign gives for BLOCK, with any fields.  */
static inline bool
ccfi_signed_p (struct ccfi_block block, uint64_t tag)
{
  ccfi_count_slow_mac ();
  return ccfi_verify (block, tag);
}

#endif
