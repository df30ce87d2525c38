/* The hooks of "ccfi-copies" for routines that copy or sort memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_MEMORY_HOOKS_H
#define CCFI_MEMORY_HOOKS_H

#include "gimple-passes/hooks/call-site.h"

namespace ccfi
{

/* Whether the option "copies" asks for the tags at BLOCK to be carried.  */
bool followed_p (tree block);

void hook_copy (const call_site &site);
void hook_bcopy (const call_site &site);
void hook_lsearch (const call_site &site);
void hook_qsort (const call_site &site);

} // namespace ccfi

#endif
