/* The hashes that modules must agree on, whichever compiler built them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_HASHES_H
#define CCFI_HASHES_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Return the hash of FUNCTION, a function type.  */
uint32_t function_type_hash (tree function);

/* Likewise for the type that POINTER_TYPE points to.  */
inline uint32_t
type_hash (tree pointer_type)
{
  return function_type_hash (TREE_TYPE (pointer_type));
}

/* Return the hash that the target of a call of the type FUNCTION must fit.
   Method pointers are cast in ways that leave no trace.  */
inline uint32_t
called_type_hash (tree function)
{
  return TREE_CODE (function) == FUNCTION_TYPE ? function_type_hash (function)
					       : uint32_t{ CCFI_ANY_TYPE };
}

/* Return the hash by which the runtime knows the thread-local VARIABLE.  */
uint32_t thread_local_hash (tree variable);

} // namespace ccfi

#endif
