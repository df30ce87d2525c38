/* What abi=pinned adds to the compiler, apart from its passes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_PINNED_H
#define CCFI_PINNED_H

#include "plugin/gcc.h"

namespace ccfi
{

bool key_register_p (unsigned regno);

/* Switch the back end to the pinned calling convention.  */
void pin_key_registers ();

/* Have calls to guarded functions return to their caller.  */
void forbid_guarded_tail_calls ();

/* Checks for the start of the interprocedural passes.  They give errors for
   top-level assembly that names the key, and for misused guarded functions. */
void check_top_level_assembly ();
void check_guarded_functions ();

} // namespace ccfi

#endif
