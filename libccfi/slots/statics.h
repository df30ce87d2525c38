/* Signing the pointers that the linker and the loader put in static data.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_STATICS_H
#define CCFI_STATICS_H

#include "libccfi/modules/modules.h"

/* Sign MODULE's statics.  None of its constructors has run yet.  */
void ccfi_sign_statics (const struct ccfi_module *module);

#endif
