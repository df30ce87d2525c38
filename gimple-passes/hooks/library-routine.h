/* How a routine of libc or libstdc++ is recognised.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_LIBRARY_ROUTINE_H
#define CCFI_LIBRARY_ROUTINE_H

#include "gimple-passes/hooks/call-site.h"

namespace ccfi
{

struct library_routine
{
  const char *name;
  const char *shape;
  void (*hook) (const call_site &);
  bool has_stand_in; /* For calls through a pointer.  */
};

/* Return the one of ROUTINES that FNDECL links to, or null.  */
template <size_t Count>
const library_routine *
find_among (const library_routine (&routines)[Count], tree fndecl)
{
  std::string name = library_name (fndecl);
  for (const library_routine &candidate : routines)
    if (name == candidate.name)
      return &candidate;
  return nullptr;
}

/* Whether STMT's arguments have the SHAPE given: p for a pointer, n for a
   size, i for any integer.  A final dot allows more.  */
inline bool
arguments_fit_p (gcall *stmt, const char *shape)
{
  unsigned i = 0;
  for (; shape[i] && shape[i] != '.'; i++)
    {
      if (i >= gimple_call_num_args (stmt))
	return false;
      tree type = TREE_TYPE (gimple_call_arg (stmt, i));
      if (shape[i] == 'p' ? !POINTER_TYPE_P (type)
			  : !INTEGRAL_TYPE_P (type)
				|| (shape[i] == 'n' && !untyped_word_p (type)))
	return false;
    }
  return shape[i] == '.' || i == gimple_call_num_args (stmt);
}

/* Whether the first parameter of STMT's callee is declared as a void *.  */
inline bool
takes_void_pointer_p (gcall *stmt)
{
  tree parameters = TYPE_ARG_TYPES (gimple_call_fntype (stmt));
  return parameters && POINTER_TYPE_P (TREE_VALUE (parameters))
	 && VOID_TYPE_P (TREE_TYPE (TREE_VALUE (parameters)));
}

} // namespace ccfi

#endif
