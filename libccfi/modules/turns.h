/* How checks keep out of the way of dlopen and dlclose.  No wait is endless.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_TURNS_H
#define CCFI_TURNS_H

#include <stdbool.h>
#include <stdint.h>

/* Take the turn to change the list of late modules, by force if its holder
   seems lost.  Not for checks.  */
void ccfi_turn_take (void);

/* For a check: return whether it got the turn.  If not, it does without.  */
bool ccfi_turn_ask (void);

void ccfi_turn_end (void);

/* The checks that are reading one module.  */
struct ccfi_readers
{
  unsigned count;
  uintptr_t dismisser; /* The thread that has run its last destructor, or 0. */
};

/* Return whether the module may be read, until ccfi_readers_leave.  Once its
   readers are dismissed, LOADED_P (MODULE) tells whether it is still there. */
bool ccfi_readers_join (struct ccfi_readers *readers,
			bool (*loaded_p) (const void *), const void *module);
void ccfi_readers_leave (struct ccfi_readers *readers);

/* For the module's first constructor, and its last destructor.  */
void ccfi_readers_admit (struct ccfi_readers *readers);
void ccfi_readers_dismiss (struct ccfi_readers *readers);

#endif
