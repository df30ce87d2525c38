/* The hooks of "ccfi-copies" for objects that exit handlers destroy.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_EXIT_HOOKS_H
#define CCFI_EXIT_HOOKS_H

#include "gimple-passes/hooks/call-site.h"

namespace ccfi
{

void hook_atexit (const call_site &site);

/* If the front end has made FNDECL to destroy a variable at exit, as it does
   for an array, put the marks around its body.  */
void hook_exit_helper (tree fndecl);

} // namespace ccfi

#endif
