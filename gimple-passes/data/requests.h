/* Which data the program asks to have protected, by an attribute or the list.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_DATA_REQUESTS_H
#define CCFI_DATA_REQUESTS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Whether TYPE is a structure or union that is protected wherever it lies.  */
bool protected_type_p (tree type);

/* Whether the variable or field DECL is protected.  REQUESTED says whether the
   list, or what is around it, asks for that.  One that cannot be gets a
   warning.  */
bool protected_p (tree decl, bool requested);

/* Warn of a GAP in that protection, with a REMEDY, which may be empty.  It is
   no fault of the program's, so -Werror does not make it an error.  */
void warn_of_gap (location_t location, const std::string &gap,
		  const std::string &remedy);

/* Warn if LOCAL asks for protection, since GCC keeps it elsewhere.  */
void warn_of_relocated_local (tree local);

std::string quoted (const std::string &text);

bool last_field_p (tree field);

/* Whether FIELD is an array that may run on past its structure.  */
bool open_array_p (tree field);

} // namespace ccfi

#endif
