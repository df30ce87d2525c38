/* What the symbols of the base system say of its functions.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_BASE_H
#define CCFI_BASE_H

#include "libccfi/modules/module.h"

/* Whether TARGET, in the base system's MODULE, runs commands or changes
   mappings.  */
bool ccfi_dangerous_p (const struct ccfi_module *module, uintptr_t target);

/* Whether dlsym can answer it.  */
bool ccfi_exported_p (const struct ccfi_module *module, uintptr_t target);

#endif
