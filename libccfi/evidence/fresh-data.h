/* Whether protected data may lie in memory that nothing has signed.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_FRESH_DATA_H
#define CCFI_FRESH_DATA_H

#include "libccfi/support/runtime.h"

/* Whether hardened code finds the data of NODE in memory of unknown origin. */
bool ccfi_unseen_start_p (uint32_t node);

/* Whether it finds that in what realloc has added to a block.  */
bool ccfi_regrown_p (uint32_t node);

#endif
