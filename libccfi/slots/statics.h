/* Signing the pointers that the linker and the loader put in static data.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_STATICS_H
#define CCFI_STATICS_H

#include "libccfi/modules/modules.h"

/* Sign MODULE's statics, and enter its vtables in the table of classes.  None
   of its constructors has run yet.  Return whether it uses secrets.  */
bool ccfi_start_statics (const struct ccfi_module *module);

/* Likewise, if dlopen has loaded MODULE and nothing has signed them yet.  The
   constructors of its dependencies run first, and may call it.  Return whether
   it did.  */
bool ccfi_sign_early (const struct ccfi_module *module);

/* Whether SLOT, which has no tag, was in such a module.  A stock constructor
   gives us no other chance.  */
bool ccfi_early_static_p (uintptr_t slot);

#endif
