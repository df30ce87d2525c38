/* Which calls allocate, and how much.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_DATA_ALLOCATIONS_H
#define CCFI_DATA_ALLOCATIONS_H

#include "gimple-passes/data/data.h"

namespace ccfi
{

/* Whether SIZE is seen to be a multiple of UNIT.  */
bool whole_units_p (tree size, HOST_WIDE_INT unit, int depth = 4);

/* Whether SIZE is seen to be one UNIT, or a little more, and then any payload.
 */
bool single_p (tree size, HOST_WIDE_INT unit, int depth = 4);

/* Return the size of what follows the cookie, if STMT skips that in a new.  */
tree size_after_cookie (gimple *stmt);

/* A call whose result may be fresh memory.  */
class allocation
{
public:
  explicit allocation (gcall *call)
      : m_call (call), m_callee (intended_callee (call)),
	m_name (m_callee && DECL_NAME (m_callee)
		    ? IDENTIFIER_POINTER (DECL_NAME (m_callee))
		    : "")
  {
    for (char &letter : m_name)
      letter = TOLOWER (letter);
  }

  bool
  regrows_p () const
  {
    return m_name.find ("realloc") != std::string::npos;
  }

  /* Return how many bytes it asks for, or null if it is no allocator's.  */
  tree size (HOST_WIDE_INT unit) const;

  /* Whether it may only return what it was given, or a neighbour of that.  */
  bool given_p (tree type) const;

private:
  gcall *m_call;
  tree m_callee;
  std::string m_name;
};

} // namespace ccfi

#endif
