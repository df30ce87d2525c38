/* A thread gets its thread-locals with no hardened code running.  So their
   initial values are signed on use: before each statement that names such a
   variable, through which every pointer into it must come.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/marking.h"
#include "plugin/attributes.h"
#include "plugin/hashes.h"

namespace ccfi
{
namespace
{

/* Whether VARIABLE may start out with a pointer that needs a tag.  */
bool
needs_adoption_p (tree variable)
{
  if (!VAR_P (variable) || !DECL_THREAD_LOCAL_P (variable)
      || !(declares_slots_p (TREE_TYPE (variable))
	   || declares_data_p (TREE_TYPE (variable))
	   || protected_data_p (variable)))
    return false;
  tree initial = DECL_INITIAL (variable);
  return DECL_EXTERNAL (variable) || DECL_WEAK (variable)
	 || (initial && !initializer_zerop (initial));
}

bool
adopt (gimple *stmt, tree base, tree, void *)
{
  tree variable = get_base_address (base);
  if (!variable || !needs_adoption_p (variable))
    return false;
  layout slots = layout_of_object (variable);

  if (slots.empty_p ())
    return false;
  builder code (stmt);
  code.call (routine::adopt_thread_local,
	     { code.address_of (variable), size_argument (slots.size),
	       layout_argument (slots.all_runs (), ""),
	       access_argument (thread_local_hash (variable)) });
  code.insert_before (stmt);
  return false;
}

} // namespace

void
mark_thread_locals (gimple *stmt)
{
  walk_stmt_load_store_addr_ops (stmt, nullptr, adopt, nullptr, adopt);
}

} // namespace ccfi
