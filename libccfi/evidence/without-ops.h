/* Hardened code that was built without "ops" signs no ops pointers.  To those
   it is as stock code.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_WITHOUT_OPS_H
#define CCFI_WITHOUT_OPS_H

#include "libccfi/modules/module.h"

/* Whether MODULE has such code.  */
bool ccfi_lacks_ops_p (const struct ccfi_module *module);

/* Whether such code can fill or copy the slots of the node SLOTS.  */
bool ccfi_exposed_without_ops_p (uint32_t slots);

/* Return the path of its module, or null.  It is slow.  */
const char *ccfi_exposed_without_ops_to (uint32_t slots);

#endif
