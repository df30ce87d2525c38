/* For assembly: .Lmissed_NAME is where struct ccfi_counters has that miss.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_MISSES_H
#define CCFI_MISSES_H

#include "libccfi/include/format.h"

/* clang-format off */
	.set .Lnext_miss, CCFI_COUNTERS_MISSES
#define PLACE_MISS(name) \
	.set .Lmissed_##name, .Lnext_miss; .set .Lnext_miss, .Lnext_miss + 8;
	CCFI_MISSES (PLACE_MISS)
/* clang-format on */

#endif
