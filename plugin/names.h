/* The names by which reports and the ignorelist know things.  They are the
   same with and without -flto, which strips types early.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_NAMES_H
#define CCFI_NAMES_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Return null unless TYPE is a structure or union with a field.  */
tree first_field (tree type);

/* Return the name that TYPE itself was declared with, or null.  */
tree identifier_of (tree type);

/* Return TYPE's tag or else its typedef, or an empty string.  */
std::string type_name (tree type);

/* Return "function", or "Class::method".  */
std::string function_name (tree fndecl);

/* Return the last part of that.  */
std::string bare_function_name (tree fndecl);

/* Return "record.field", a global variable's name, "local name", or an empty
   string.  */
std::string holder_name (tree decl);

/* Return the name of a declaration or type with all of its scopes.  */
std::string qualified_name (tree node);

/* Return the name that the linker knows, mangled if need be.  */
std::string symbol_name (tree decl);

/* A callback that remembers the typedef of a structure with no tag.  */
void name_anonymous_type (void *decl, void *);

} // namespace ccfi

#endif
