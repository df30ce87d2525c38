/* The MAC of one block, wherever the key lives.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_MAC_H
#define CCFI_MAC_H

/* Verification ignores these low bits of a tag, which hold its fields.  */
#define CCFI_TAG_FIELD_BITS 24

#ifndef __ASSEMBLER__

#include "libccfi/support/runtime.h"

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

/* Under both ABIs ccfi_verify compares where a signal frame gives nothing
   away.  Elsewhere, the right MAC for a corrupt pointer could reach memory. */

#if CCFI_PINNED

/* The rotation puts the domain where a return block has it.  */
#define CCFI_ENCRYPT_BLOCK                                  \
  "movq\t%[low], %%xmm4\n\tpinsrq\t$1, %[high], %%xmm4\n\t" \
  "palignr\t$6, %%xmm4, %%xmm4\n\t" CCFI_PINNED_ROUNDS "\n\t"

static inline uint64_t
ccfi_mac (struct ccfi_block block)
{
  uint64_t mac;
  __asm__ volatile (CCFI_ENCRYPT_BLOCK "movq\t%%xmm4, %[mac]"
		    : [mac] "=r"(mac)
		    : [low] "r"(block.low), [high] "r"(block.high)
		    : "xmm4");
  return mac;
}

static inline bool
ccfi_verify (struct ccfi_block block, uint64_t tag)
{
  static const _Alignas (16) uint64_t mac_bits[2]
      = { UINT64_MAX << CCFI_TAG_FIELD_BITS, 0 };
  bool valid;
  __asm__ volatile (CCFI_ENCRYPT_BLOCK "pxor\t%[tag], %%xmm4\n\t"
				       "ptest\t%[bits], %%xmm4\n\t"
				       "pxor\t%%xmm4, %%xmm4"
		    : "=@ccz"(valid)
		    : [low] "r"(block.low), [high] "r"(block.high),
		      [tag] "x"(tag), [bits] "m"(mac_bits)
		    : "xmm4");
  return valid;
}

#else

extern char ccfi_vault[] CCFI_INTERNAL;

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

#endif

/* Return BLOCK's MAC with FIELDS in its low bits.  */
static inline uint64_t
ccfi_sign (struct ccfi_block block, uint32_t fields)
{
  return ccfi_mac (block) >> CCFI_TAG_FIELD_BITS << CCFI_TAG_FIELD_BITS
	 | fields;
}

/* Whether ADDRESS is in the vault, which is code, whatever the headers of its
   module say.  */
static inline bool
ccfi_in_vault_p (uintptr_t address)
{
#if CCFI_PINNED
  (void)address;
  return false;
#else
  return address - (uintptr_t)ccfi_vault < CCFI_PAGE_SIZE;
#endif
}

/* Make the key ready for use, or refuse to start.  */
void ccfi_key_start (void);

#endif /* !__ASSEMBLER__ */
#endif
