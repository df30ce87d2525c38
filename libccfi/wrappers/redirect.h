/* Knowing at a glance that a function has no stand-in.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_REDIRECT_H
#define CCFI_REDIRECT_H

#include "libccfi/support/runtime.h"

/* Fill in ccfi_state.no_stand_in.  */
void ccfi_redirect_start (void);

/* Meanwhile: FUNCTION may have one.  */
static inline void
ccfi_note_stand_in (ccfi_code function)
{
  ccfi_state.no_stand_in[ccfi_function_index ((uintptr_t)function,
					      CCFI_STAND_IN_BITS)]
      = false;
}

/* For light.S.  */
ccfi_code ccfi_redirect_slowly (uintptr_t caller, ccfi_code function);
ccfi_code ccfi_redirect_callable_slowly (uintptr_t caller, ccfi_code function,
					 uint32_t type);

#endif
