/* Protected data, one scalar at a time.  An object is signed when its life
   starts, and each store signs again, zero too.  Only where the compiler has
   not seen that start does a zero pass with no tag.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_DATA_H
#define CCFI_DATA_H

#include "libccfi/slots/slots.h"

/* Report LOAD unless its value is the one that was last stored.  FLAGS are
   of enum ccfi_range_flag.  */
void ccfi_check_data (const struct ccfi_load *load, uint32_t flags);

/* LOAD's value is about to be copied to TO.  */
void ccfi_move_data (uintptr_t to, const struct ccfi_load *load);

/* If TAG vouches for VALUE in SLOT, sign that for TO.  Return whether it does.
 */
bool ccfi_carry_data (uint64_t tag, uintptr_t slot, struct ccfi_pointer value,
		      uintptr_t to);

/* Let SLOT hold any value until its next store.  */
void ccfi_unbind_data (uintptr_t slot);

/* Return why LOAD would pass without a tag for its value, if it would.  */
enum ccfi_reason ccfi_data_excuse (const struct ccfi_load *load);

#endif
