/* The calling convention of libccfi's light routines.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_LIGHT_CALLS_H
#define CCFI_LIGHT_CALLS_H

#include "plugin/routines.h"

namespace ccfi
{

const predefined_function_abi &light_abi ();

/* Return the place of the next ARGUMENT if STATE is of a light routine, or
   null.  */
rtx place_of_light_argument (cumulative_args_t state,
			     const function_arg_info &argument);

/* Return the register for argument INDEX of the routine WHICH.  */
unsigned light_argument_register (routine which, unsigned index);

/* Return the routine of libccfi's that CALL calls, or none.  */
routine routine_of (const rtx_insn *call);

bool light_call_p (const rtx_insn *call);

/* For PLUGIN_OVERRIDE_GATE.  The scheduler takes some kilobytes for each call,
   so leave it out of a function that has very many light ones, unless the
   user has named it.  */
void spare_the_scheduler (void *gate, void *);

/* Give an error if the current function's calls of libccfi may change a global
   register variable.  */
void refuse_global_scratch ();

} // namespace ccfi

#endif
