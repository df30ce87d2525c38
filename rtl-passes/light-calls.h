/* The calling convention of libccfi's light routines.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_LIGHT_CALLS_H
#define CCFI_LIGHT_CALLS_H

#include "plugin/routines.h"

namespace ccfi
{

/* Teach the back end the convention.  */
void register_light_calls ();

/* Return the register for argument INDEX of COUNT.  */
unsigned light_argument_register (unsigned index, unsigned count);

/* Return the routine of libccfi's that CALL calls, or none.  */
routine routine_of (const rtx_insn *call);

bool light_call_p (const rtx_insn *call);

} // namespace ccfi

#endif
