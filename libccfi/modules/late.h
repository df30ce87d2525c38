/* The modules that dlopen has loaded.  The loader's lists are writable, so
   they only tell us where to look.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_LATE_H
#define CCFI_LATE_H

#include "libccfi/modules/modules.h"

/* Make the empty list.  */
void ccfi_late_start (void);

/* As ccfi_module_find and ccfi_module_any, for those that are not permanent.
 */
bool ccfi_late_find (uintptr_t address, struct ccfi_module *module);
bool ccfi_late_any (ccfi_module_test *test, void *data);

/* Whether another module has taken the place of MODULE, unseen until now.
   Ask before a refusal.  */
bool ccfi_late_replaced_p (const struct ccfi_module *module);

/* Whether TEST, which reads MODULE itself and not its digest, holds.  It does
   not if MODULE is gone.  */
bool ccfi_late_in_place (const struct ccfi_module *module,
			 ccfi_module_test *test, void *data);

/* Claim the module whose constructor has passed BLOCK.  Return whether
   it was found, and describe it in *MODULE.  Not for checks: it may wait.  */
bool ccfi_late_starting (uintptr_t block, struct ccfi_module *module);

/* The last destructor of the module at BLOCK is running.  It may wait.  */
void ccfi_late_ending (uintptr_t block);

/* Take note of the module that dlopen has called HANDLE, and of those that
   came with it.  Return whether a hardened one is news.  Not for checks: it
   may wait.  */
bool ccfi_late_opened (const void *handle);

/* Whether MODULE came by a dlopen that we have not been told of.  */
bool ccfi_late_opened_unseen_p (const struct ccfi_module *module);

/* Whether MODULE is in the list, and nobody has claimed it.  */
bool ccfi_late_unclaimed_p (const struct ccfi_module *module);

/* Claim MODULE.  Return whether that is the first time since it was loaded. */
bool ccfi_late_claim (const struct ccfi_module *module);

#endif
