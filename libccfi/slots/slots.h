/* Checking and signing one slot.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SLOTS_H
#define CCFI_SLOTS_H

#include "libccfi/loose/stock.h"
#include "libccfi/tags/tags.h"

/* A load in hardened code.  */
struct ccfi_load
{
  uintptr_t slot;
  struct ccfi_pointer pointer;
  uint32_t access;
  const char *name;
  uintptr_t caller;
  uint32_t node; /* The slot's in the graph, or 0 if NAME gives it.  */
};

/* Whether LOAD's pointer may be used.  If another thread is replacing it,
   LOAD may be given the new one.  */
bool ccfi_load_valid_p (struct ccfi_load *load);

/* Whether it would be if its slot were loose.  */
bool ccfi_passes_loose_check_p (const struct ccfi_load *load);

/* Return LOAD as one that may have no tag.  */
struct ccfi_unsigned_pointer ccfi_unsigned_load (const struct ccfi_load *load);

/* Return why LOAD may be used though no tag vouches for it, if it may.  */
enum ccfi_reason ccfi_load_excuse (const struct ccfi_load *load);

/* Whether LOAD's pointer leads nowhere, and so needs no check.  */
bool ccfi_null_load_p (const struct ccfi_load *load);

/* Return LOAD's pointer if it may be used.  If not, return a stub or, where
   none would do, stop the program.  */
uintptr_t ccfi_load_checked (struct ccfi_load *load);

/* Sign POINTER, which the hardened CALLER is about to store in SLOT.  */
void ccfi_store (uintptr_t caller, uintptr_t slot, struct ccfi_pointer pointer,
		 uint32_t access);

/* Programs replace a pointer while another thread or a signal handler uses
   it, and a tag and its slot cannot change at once.  So this writes both,
   and meanwhile keeps the old tag as the new one's "predecessor".  PLACE is
   where SLOT's tag goes, and TAG may be 0.  */
void ccfi_replace_pointer (uintptr_t slot, uintptr_t value, uint64_t *place,
			   uint64_t tag);

/* Sign POINTER as KIND for SLOT, to which the program is about to copy it.  */
void ccfi_sign_copy (uintptr_t slot, struct ccfi_pointer pointer,
		     uint32_t kind);

/* Return the word for the predecessor of the tag at PLACE, which is of KIND.
   Each callback has its own.  Vtable pointers share a few, since constructors
   replace so many that their tags would take twice the memory.  */
uint64_t *ccfi_predecessor_of (uint64_t *place, uint64_t kind);

/* For light.S.  The first also takes a method pointer with no adjustment.  */
uintptr_t ccfi_load_slowly (uintptr_t caller, uintptr_t slot, uintptr_t value,
			    uint32_t access, const char *name);
uintptr_t ccfi_load_method_slowly (uintptr_t caller, uintptr_t slot,
				   uintptr_t value, intptr_t adjustment,
				   uint32_t access, const char *name);
uintptr_t ccfi_reveal_slowly (uintptr_t caller, uintptr_t value);
uintptr_t ccfi_unseal_slowly (uintptr_t caller, size_t site, uintptr_t value);
void ccfi_store_slowly (uintptr_t caller, uintptr_t slot, uintptr_t value,
			uint32_t access);

#endif
