/* The line that stats= asks for.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_STATS_H
#define CCFI_STATS_H

#include "libccfi/support/runtime.h"

/* Make room for the counts.  */
void ccfi_counting_start (enum ccfi_mode mode);

/* Have the line written at exit, or say why it cannot be.  */
void ccfi_stats_start (void);

#endif
