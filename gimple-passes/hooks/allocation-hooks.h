/* What "ccfi-copies" does for the routines that allocate, free or map memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_ALLOCATION_HOOKS_H
#define CCFI_ALLOCATION_HOOKS_H

#include "gimple-passes/hooks/call-site.h"

namespace ccfi
{

/* If SITE calls one, settle now what cannot wait for "ccfi-allocations".  */
void prepare_allocation_hook (const call_site &site);

/* Whether STMT calls mmap.  */
bool maps_memory_p (gcall *stmt);

/* SITE makes the system call NUMBER.  Hook it if it maps memory.  */
void hook_mapping_syscall (const call_site &site, long number);

/* Whether the indirect call STMT could be to one with a stand-in.  */
bool may_be_allocator_p (gcall *stmt);

/* Whether FNDECL is one whose stand-in must stay when the optimisers find that
   a pointer leads to it.  */
bool allocator_needs_stand_in_p (tree fndecl);

} // namespace ccfi

#endif
