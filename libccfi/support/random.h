/* Random bits that depend on nothing in writable memory.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_RANDOM_H
#define CCFI_RANDOM_H

#include "libccfi/support/runtime.h"

void ccfi_random_start (void);

unsigned ccfi_random_bits (void);

#endif
