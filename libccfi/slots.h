/* Checking and signing one slot.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SLOTS_H
#define CCFI_SLOTS_H

#include "tags.h"

/* A load in hardened code.  */
struct ccfi_load
{
  uintptr_t slot;
  struct ccfi_pointer pointer;
  uint32_t access;
  const char *name;
  uintptr_t caller;
};

/* Whether LOAD's pointer may be used.  If another thread is replacing it,
   LOAD may be given the new one.  */
bool ccfi_load_valid_p (struct ccfi_load *load);

/* Return LOAD's pointer if it may be used.  If not, return a stub or, for a
   vtable pointer, stop the program.  */
uintptr_t ccfi_load_checked (struct ccfi_load *load);

/* Sign POINTER, which hardened code is about to store in SLOT.  */
void ccfi_store (uintptr_t slot, struct ccfi_pointer pointer, uint32_t access);

/* Return where a store keeps SLOT's old tag until the new value is in.  */
uint64_t *ccfi_outgoing_tag (uintptr_t slot);

#endif
