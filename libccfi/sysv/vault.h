/* The vault: an execute-only page whose immediates are the key.  It computes
   AES (block ^ key) ^ block ^ key, cut to 64 bits.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_VAULT_H
#define CCFI_VAULT_H

/* Each routine starts at a multiple of the unit.  For each unit,
   ccfi_vault_starts has the one where its routine starts.  */
#define CCFI_VAULT_UNIT_BITS 4
#define CCFI_VAULT_UNIT (1 << CCFI_VAULT_UNIT_BITS)
#define CCFI_VAULT_SIZE 4096
#define CCFI_VAULT_RSEQ_STORE_SIZE 13

#define CCFI_VAULT_SAMPLER_SIZE 9

/* One in so many of the plain tags that are computed goes into the cache.  */
#define CCFI_CACHE_SAMPLING 64

#ifndef __ASSEMBLER__

#include "libccfi/tags/mac.h"

extern const uint8_t ccfi_vault_starts[] CCFI_INTERNAL;

/* Return the offset of the routine that OFFSET is in.  */
static inline size_t
ccfi_routine_start (size_t offset)
{
  return (size_t)ccfi_vault_starts[offset / CCFI_VAULT_UNIT] * CCFI_VAULT_UNIT;
}

struct ccfi_key
{
  uint64_t words[2];
};

/* Fill in ccfi_state's round keys from the AES-128 key SEED, and replace the
   placeholder page by a vault that holds KEY.  */
void ccfi_vault_install (const uint8_t seed[16], const struct ccfi_key *key);

/* Likewise with a new random key, of which no copy is left.  */
void ccfi_vault_open (void);

/* Let libccfi.so's placeholder run.  The loader calls this as it would an
   ifunc's resolver, before any that hardened code may have.  */
void ccfi_vault_open_placeholder (void);

/* The signal's FRAME has interrupted the vault, with the trap flag set.  */
void ccfi_suspend_routine (void *frame);

/* Tell the kernel that this thread is in no restartable sequence.  */
void ccfi_leave_restartable_sequence (void);

#endif /* !__ASSEMBLER__ */
#endif
