/* Counting a load's check by what it would do without the slot's tags.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_STRENGTH_H
#define CCFI_STRENGTH_H

#include "libccfi/slots/slots.h"

/* LOAD is about to be checked, and ccfi_counting_p holds.  */
void ccfi_count_load (const struct ccfi_load *load);

#endif
