/* Declarations of libccfi's routines, made from the list in its ABI header.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_ROUTINES_H
#define CCFI_ROUTINES_H

#include "plugin/gcc.h"

namespace ccfi
{

enum class routine
{
#define CCFI_ENUMERATE(name, effect, spec, result, parameters) name,
  CCFI_ROUTINES (CCFI_ENUMERATE)
#undef CCFI_ENUMERATE
      none
};

tree routine_decl (routine which);

/* Return the routine that CALLEE, which may be null, declares, or none.  */
routine routine_declared_by (tree callee);

/* Return the routine that STMT calls, or none.  */
routine routine_called_by (const gimple *stmt);

/* Whether the routine WHICH yields a pointer that it has checked.  */
inline bool
check_p (routine which)
{
  return which == routine::load_function || which == routine::load_method
	 || which == routine::load_vptr || which == routine::callable
	 || which == routine::unseal;
}

/* Whether the routine WHICH is sure to put no register on the stack.  */
inline bool
saves_no_register_p (routine which)
{
  return which == routine::reveal || which == routine::seal;
}

/* Whether the function TYPE is that of a light routine.  */
bool light_type_p (const_tree type);

/* Call VISIT with each routine's declaration that has been made.  */
void for_each_routine_decl (void (*visit) (tree));

/* Keeps the declarations from the garbage collector.  */
extern const ggc_root_tab routine_roots[];

} // namespace ccfi

#endif
