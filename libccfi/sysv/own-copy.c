/* See modules/own-copy.h.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/own-copy.h"

const char __ccfi_own_copy_2 = 0;
