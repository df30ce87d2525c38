/* What abi=pinned adds to the compiler, apart from its passes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_PINNED_H
#define CCFI_PINNED_H

#include "plugin/gcc.h"

namespace ccfi
{

/* xmm4 to xmm7 no longer carry arguments.  */
const int lost_argument_registers = 4;
bool lost_register_p (unsigned regno);

bool key_register_p (unsigned regno);
void fix_key_registers ();

/* Take the lost registers away from STATE.  */
void limit_vector_arguments (cumulative_args_t state);

/* The instructions from FIRST on save a variadic function's registers.  Have
   them save only the vectors that are left, in the last places.  */
void move_saved_vectors (rtx_insn *first);

/* Checks for the start of the interprocedural passes.  They give errors for
   top-level assembly that names the key, and for misused guarded functions. */
void check_top_level_assembly ();
void check_guarded_functions ();

} // namespace ccfi

#endif
