/* The types of slots in read-only memory.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_CONSTANTS_H
#define CCFI_CONSTANTS_H

#include "libccfi/support/runtime.h"

/* Return the tag that the read-only SLOT got at start-up, or 0 if it got none.
   The table cannot say, since anyone may erase a tag there.  */
uint64_t ccfi_tag_of_constant (uintptr_t slot);

#endif
