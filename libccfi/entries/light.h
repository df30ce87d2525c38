/* What the light routines of abi.h do when their quick path does not apply.
   CALLER is the hardened code that asks.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_LIGHT_H
#define CCFI_LIGHT_H

#include "libccfi/support/runtime.h"

/* Also for a method pointer with no adjustment.  */
uintptr_t ccfi_load_slowly (uintptr_t caller, uintptr_t slot, uintptr_t value,
			    uint32_t access, const char *name);
uintptr_t ccfi_load_method_slowly (uintptr_t caller, uintptr_t slot,
				   uintptr_t value, intptr_t adjustment,
				   uint32_t access, const char *name);
uintptr_t ccfi_reveal_slowly (uintptr_t caller, uintptr_t value);
uintptr_t ccfi_unseal_slowly (uintptr_t caller, size_t site, uintptr_t value);
ccfi_code ccfi_callable_slowly (uintptr_t caller, ccfi_code value);
void ccfi_store_slowly (uintptr_t caller, uintptr_t slot, uintptr_t value,
			uint32_t access);
void ccfi_copy_slowly (uintptr_t caller, void *to, const void *from,
		       size_t size);
void ccfi_drop_slowly (uintptr_t caller, void *start, size_t size);
ccfi_code ccfi_redirect_slowly (uintptr_t caller, ccfi_code function);
ccfi_code ccfi_redirect_callable_slowly (uintptr_t caller, ccfi_code function);

#endif
