/* The vault: an execute-only page whose immediates are the key.  It computes
   k2 ^ AES (block ^ k1), cut to 64 bits.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_VAULT_H
#define CCFI_VAULT_H

#include "libccfi/tags/mac.h"

/* Each routine starts at a multiple of the unit.  For each unit,
   ccfi_vault_starts has the one where its routine starts.  */
#define CCFI_VAULT_UNIT 64
#define CCFI_VAULT_SIZE 3776

#ifndef __ASSEMBLER__

struct ccfi_key
{
  uint64_t k1[2];
  uint64_t k2;
};

/* Fill in ccfi_state's round keys from the AES-128 key SEED, and replace the
   placeholder page by a vault that holds KEY.  */
void ccfi_vault_install (const uint8_t seed[16], const struct ccfi_key *key);

/* Likewise with a new random key, of which no copy is left.  */
void ccfi_vault_open (void);

#endif /* !__ASSEMBLER__ */
#endif
