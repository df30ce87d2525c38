/* The hooks of "ccfi-copies" that secrets need.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_SECRET_HOOKS_H
#define CCFI_SECRET_HOOKS_H

#include "gimple-passes/hooks/call-site.h"

namespace ccfi
{

/* If the list has secrets, let SITE allocate, resize or free secret blocks,
   and wipe others.  Return whether it allocates one.  */
bool hook_secret_blocks (const call_site &site);

/* The current function has ALLOCATED secrets, or not.  Tell of an entry that
   was in vain.  */
void check_secret_blocks (bool allocated);

/* Add what must come before BODY, if a std::thread starts there or the list
   says that it frees blocks.  */
void hook_secret_entry (gimple_seq *body);

} // namespace ccfi

#endif
