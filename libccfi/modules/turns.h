/* Threads take turns to read a module that dlclose could unmap, and to change
   the list of such modules.  No wait is endless.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_TURNS_H
#define CCFI_TURNS_H

#include <stdbool.h>

/* Take the turn, by force if its holder seems lost.  Not for checks.  */
void ccfi_turn_take (void);

/* For a check: return whether it got the turn.  If not, it does without.  */
bool ccfi_turn_ask (void);

/* Likewise, at a time when no other thread is in dlclose.  */
bool ccfi_turn_ask_between_closings (void);

void ccfi_turn_end (void);

/* The calling thread is about to call dlclose, or has done so.  Destructors
   may do anything, so it does not keep the turn meanwhile.  */
void ccfi_closing_begins (void);
void ccfi_closing_ends (void);

#endif
