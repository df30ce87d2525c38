/* The calls that the option "stats" adds.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_COUNTING_H
#define CCFI_COUNTING_H

namespace ccfi
{

/* If the current function counts, add to the current sequence a call that
   counts the return MAC which follows.  */
void emit_return_count ();

} // namespace ccfi

#endif
