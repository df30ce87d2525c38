/* The hooks of "ccfi-copies" for routines that move or free memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_MEMORY_HOOKS_H
#define CCFI_MEMORY_HOOKS_H

#include "gimple-passes/hooks/call-site.h"

namespace ccfi
{

void hook_copy (const call_site &site);
void hook_bcopy (const call_site &site);
void hook_memset (const call_site &site);
void hook_realloc (const call_site &site);
void hook_mremap (const call_site &site);
void hook_free (const call_site &site);
void hook_sized_delete (const call_site &site);
void hook_qsort (const call_site &site);

} // namespace ccfi

#endif
