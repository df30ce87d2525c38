/* The parts of "ccfi-mark" that protect data.  Each gets the program's own
   statements, before the marks of pointers are there.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_DATA_H
#define CCFI_DATA_H

#include "gimple-passes/data/objects.h"

namespace ccfi
{

/* Sign what the STATEMENTS allocate, and note what they find in memory whose
   start they do not show.  */
void mark_data_starts (const std::vector<gimple *> &statements);

/* Follow the pointers that they make to protected data.  */
void mark_data_pointers (const std::vector<gimple *> &statements);

/* If STMT stores a whole element beyond its array, that brings its tags along.
   Take them away from whatever lies there.  */
void mark_stray_element (gimple *stmt);

/* Check what STMT reads by name, and sign what it writes.  */
void mark_data_access (gassign *stmt);

/* Likewise for REFERENCE, in STMT, which lies somewhere in OBJECT.  */
void mark_range_access (gimple *stmt, tree reference, bool store,
			const data_object &object);

/* Likewise for what CALL may do through POINTER, its argument INDEX.  Return
   false if that cannot be followed.  */
bool mark_data_argument (gcall *call, unsigned index, tree pointer,
			 const data_object &object);

/* Whether the result of CALL is known to be null, or to lie in the object that
   POINTER does.  */
bool returns_into_argument_p (gcall *call, tree pointer);

/* Return the first of the marks that "ccfi-copies" has put before STMT, or
   STMT.  A copy's source must be checked before they move its tags.  */
gimple *first_hook_of (gimple *stmt);

/* Return the function that CALL runs or stands in for, or null.  */
tree intended_callee (gcall *call);

/* Warn if VALUE, which a variable at LOCATION starts with, points at data
   that only its name protects.  */
void warn_of_stored_address (tree value, location_t location);

} // namespace ccfi

#endif
