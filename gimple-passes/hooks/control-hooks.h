/* The hooks of "ccfi-copies" for routines that send control elsewhere.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_CONTROL_HOOKS_H
#define CCFI_CONTROL_HOOKS_H

#include "gimple-passes/hooks/call-site.h"

namespace ccfi
{

/* Whether TYPE points to glibc's jmp_buf, and that is ours to protect.  The
   pinned glibc does so itself.  */
bool jump_buffer_p (tree type);

/* Make the call go to the runtime's stand-in for its target, if it has one. */
void redirect (const call_site &site);

void hook_dlopen (const call_site &site);
void hook_dlsym (const call_site &site);
void hook_possible_dlsym (const call_site &site);
void hook_sigaction (const call_site &site);
void hook_setjmp (const call_site &site);
void hook_sigsetjmp (const call_site &site);
void hook_longjmp (const call_site &site);
void hook_thread (const call_site &site);
void hook_cancel (const call_site &site);
void hook_setuid (const call_site &site);
void hook_profil (const call_site &site);
void hook_prctl (const call_site &site);
void hook_syscall (const call_site &site);

} // namespace ccfi

#endif
