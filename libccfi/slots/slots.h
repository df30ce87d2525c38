/* Checking and signing one slot.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SLOTS_H
#define CCFI_SLOTS_H

#include "libccfi/tags/tags.h"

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

/* A tag and its slot cannot change at once, so a store that replaces a pointer
   keeps the old tag here until the new value is in.  Slots share these.  */
struct ccfi_handover
{
  uint64_t old_tag;
  uint64_t completed; /* Counts the stores.  */
};

struct ccfi_handover *ccfi_handover_of (uintptr_t slot);

#endif
