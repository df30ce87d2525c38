/* The hooks of "ccfi-copies" that secrets need.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_SECRET_HOOKS_H
#define CCFI_SECRET_HOOKS_H

#include "gimple-passes/hooks/call-site.h"

namespace ccfi
{

/* If the list has entries for blocks, let SITE allocate, resize or free secret
   ones.  Return whether it allocates one.  */
bool hook_secret_blocks (const call_site &site);

/* The current function has ALLOCATED secrets, or not.  Tell of an entry that
   was in vain.  */
void check_secret_blocks (bool allocated);

/* Close the secrets before BODY if that is where a std::thread starts.  */
void hook_thread_body (gimple_seq *body);

} // namespace ccfi

#endif
