/* Each reach into GCC that its interface for plugins does not offer.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_GCC_CHANGES_H
#define CCFI_GCC_CHANGES_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Put our hooks before the back end's.  */
void change_target_hooks ();

/* In between, "expand" gives each call a REG_CALL_DECL note.  */
void begin_noting_callees ();
void end_noting_callees ();

/* In between, the prologue stays at the function's entry.  */
void suspend_shrink_wrapping ();
void resume_shrink_wrapping ();

/* From now on, of all general registers.  */
void allocate_rbp_last ();

/* In between, the register allocator does without it.  */
void withhold_rbp ();
void release_rbp ();

} // namespace ccfi

#endif
