/* The vault: an execute-only page whose immediates are the key.  It computes
   k2 ^ AES (block ^ k1), cut to 64 bits.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_VAULT_H
#define CCFI_VAULT_H

/* Each routine starts at a multiple of this, and keeps its inputs to the
   end, so that the signal trampoline can restart it.  */
#define CCFI_VAULT_STRIDE 256
#define CCFI_VAULT_ROUTINES 4

/* Verification ignores these low bits of a tag, which hold its fields.  */
#define CCFI_TAG_FIELD_BITS 24

#ifndef __ASSEMBLER__

#include "runtime.h"

/* The 128 bits that a MAC covers.  Bits 48 to 50 of LOW are the domain.  */
struct ccfi_block
{
  uint64_t low;
  uint64_t high;
};

static inline uint64_t
ccfi_block_low (uintptr_t pointer, enum ccfi_domain domain, uint64_t detail)
{
  return pointer << 16 >> 16 | (uint64_t)domain << 48 | detail << 51;
}

static inline uint64_t
ccfi_mac (struct ccfi_block block)
{
  register uint64_t mac __asm__ ("r11");
  __asm__ volatile ("call ccfi_vault_sign"
		    : "=r"(mac)
		    : "D"(block.low), "S"(block.high)
		    : "xmm13", "xmm14");
  return mac;
}

/* Return BLOCK's MAC with FIELDS in its low bits.  */
static inline uint64_t
ccfi_sign (struct ccfi_block block, uint32_t fields)
{
  return ccfi_mac (block) >> CCFI_TAG_FIELD_BITS << CCFI_TAG_FIELD_BITS
	 | fields;
}

/* The comparison happens inside the vault.  Outside, the right MAC for a
   corrupt pointer could be spilled or end up in a signal frame.  */
static inline bool
ccfi_verify (struct ccfi_block block, uint64_t tag)
{
  bool valid;
  __asm__ volatile ("call ccfi_vault_verify"
		    : "=@ccz"(valid)
		    : "D"(block.low), "S"(block.high), "d"(tag)
		    : "r11", "xmm13", "xmm14");
  return valid;
}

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

/* Whether the kernel really denies reads of the vault.  */
bool ccfi_vault_hidden_p (void);

#endif /* !__ASSEMBLER__ */
#endif
