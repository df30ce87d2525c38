/* What the ignorelist says of a function, type, field or variable, under each
   of the names that a user may give it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_EXEMPTIONS_H
#define CCFI_EXEMPTIONS_H

#include "plugin/ignorelist.h"

namespace ccfi
{

exemptions exemptions_of_function (tree fndecl);
exemptions exemptions_of_type (tree type);
exemptions exemptions_of_variable (tree decl);

/* Of the blocks that FNDECL allocates.  */
exemptions exemptions_of_blocks (tree fndecl);

/* FIELD is in RECORD, perhaps by way of a member with no name.  */
exemptions exemptions_of_field (tree field, tree record);

} // namespace ccfi

#endif
