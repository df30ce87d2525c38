/* The hooks of "ccfi-copies" and "ccfi-allocations" that secrets need.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_SECRET_HOOKS_H
#define CCFI_SECRET_HOOKS_H

#include "gimple-passes/hooks/call-site.h"

namespace ccfi
{

/* If the list asks for it, let SITE allocate a secret block.  Return whether
   it does.  */
bool hook_secret_allocation (const call_site &site);

/* If the list has secrets, let SITE's realloc or free take a secret block.  In
   a gate, have it wipe an ordinary one of SIZE, where 0 means unknown; or have
   its fclose wipe the buffer.  */
void hook_secret_resize (const call_site &site);
void hook_secret_release (const call_site &site, tree size);
void hook_stream_in_gate (const call_site &site);

/* The current function has ALLOCATED secrets, or not.  Tell of an entry that
   was in vain.  */
void check_secret_blocks (bool allocated);

/* Add what must come before BODY, if a std::thread starts there or the list
   says that it frees blocks.  */
void hook_secret_entry (gimple_seq *body);

} // namespace ccfi

#endif
