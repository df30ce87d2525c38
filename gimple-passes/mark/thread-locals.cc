/* A thread gets its thread-locals with no hardened code running.  So their
   initial values are signed on use: before each statement that names such a
   variable, through which every pointer into it must come.  A large table or
   buffer is searched only the first time.  So is protected data that starts
   as zero.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/objects.h"
#include "gimple-passes/mark/marking.h"
#include "gimple-passes/mark/ops-types.h"
#include "plugin/hashes.h"

#include "varasm.h"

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
	   || declares_ops_p (TREE_TYPE (variable)) || has_data_p (variable)))
    return false;
  tree initial = DECL_INITIAL (variable);
  return DECL_EXTERNAL (variable) || DECL_WEAK (variable)
	 || (initial && !initializer_zerop (initial));
}

/* Whether a mark just before STMT names VARIABLE, which is then signed
   already. That mark may have signed what STMT is about to copy there, and to
   sign the initial value again would undo it.  */
bool
follows_mark_p (gimple *stmt, tree variable)
{
  const int reach = 8;
  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  for (int i = 0; i < reach; i++)
    {
      gsi_prev_nondebug (&at);
      if (gsi_end_p (at))
	break;
      routine which = routine_called_by (gsi_stmt (at));
      if (which != routine::none && which != routine::meet_thread_local
	  && walk_stmt_load_store_addr_ops (gsi_stmt (at), variable, nullptr,
					    nullptr, names_variable_p))
	return true;
    }
  return false;
}

/* Return the thread-local flag that says whether this module has done the
   DEED to the thread's VARIABLE before.  */
tree
flag_for (tree variable, const char *deed)
{
  tree name = clone_function_name (variable, deed);
  if (varpool_node *known = varpool_node::get_for_asmname (name))
    return known->decl;

  tree flag
      = build_decl (BUILTINS_LOCATION, VAR_DECL, name, boolean_type_node);
  SET_DECL_ASSEMBLER_NAME (flag, name);
  TREE_STATIC (flag) = 1;
  TREE_ADDRESSABLE (flag) = 1;
  DECL_ARTIFICIAL (flag) = 1;
  DECL_IGNORED_P (flag) = 1;
  if (TREE_PUBLIC (variable))
    {
      DECL_VISIBILITY (flag) = VISIBILITY_HIDDEN;
      DECL_VISIBILITY_SPECIFIED (flag) = 1;
      make_decl_one_only (flag, name);
    }
  /* An allocator's variable may have a model that never calls malloc.  */
  set_decl_tls_model (flag, std::max (decl_default_tls_model (flag),
				      std::min (DECL_TLS_MODEL (variable),
						TLS_MODEL_INITIAL_EXEC)));
  varpool_node::add (flag);
  return flag;
}

bool
adopt (gimple *stmt, tree base, tree, void *)
{
  tree variable = get_base_address (base);
  if (!variable || !needs_adoption_p (variable)
      || follows_mark_p (stmt, variable))
    return false;
  layout slots = layout_of_object (variable);

  /* Each use renews a few slots, however their initial values came back.  */
  const size_t most_renewed = 16;
  std::vector<ccfi_run> always, once;
  for (const std::vector<ccfi_run> &runs : { slots.typed, slots.storage })
    {
      auto &chosen = slot_count (runs) <= most_renewed ? always : once;
      chosen.insert (chosen.end (), runs.begin (), runs.end ());
    }

  builder code (stmt);
  tree size = size_argument (slots.size);
  tree hash = access_argument (thread_local_hash (variable));
  if (!always.empty ())
    code.call (routine::adopt_thread_local,
	       { code.address_of (variable), size,
		 layout_argument (always, ""), hash });
  if (!once.empty ())
    code.call (routine::adopt_once,
	       { code.address_of (variable), size, layout_argument (once, ""),
		 hash,
		 code.address_of (flag_for (variable, "ccfi_adopted")) });
  code.insert_before (stmt);
  return false;
}

/* A load of a plain number or a pointer to data reads no tag.  */
bool
adopt_for_load (gimple *stmt, tree base, tree reference, void *)
{
  tree type = TREE_TYPE (reference);
  slot_context context = context_of (reference);
  tree holder = context.holder;
  bool plain = !AGGREGATE_TYPE_P (type) && !function_pointer_type_p (type)
	       && !ops_pointer_p (type)
	       && (TREE_CODE (reference) == COMPONENT_REF
		   || TREE_CODE (reference) == ARRAY_REF)
	       && holder && !DECL_VIRTUAL_P (holder) && !context.data;
  return !plain && adopt (stmt, base, reference, nullptr);
}

bool
meet (gimple *stmt, tree base, tree, void *)
{
  tree variable = get_base_address (base);
  if (!variable || !VAR_P (variable) || !DECL_THREAD_LOCAL_P (variable)
      || !has_data_p (variable)
      || int_size_in_bytes (TREE_TYPE (variable)) <= 0)
    return false;
  builder code (stmt);
  code.call (routine::meet_thread_local,
	     { code.address_of (variable),
	       size_argument (int_size_in_bytes (TREE_TYPE (variable))),
	       layout_argument (data_runs (layout_of_object (variable)), ""),
	       code.address_of (flag_for (variable, "ccfi_seen")) });
  code.insert_before (stmt);
  return false;
}

} // namespace

void
mark_thread_locals (gimple *stmt)
{
  walk_stmt_load_store_addr_ops (stmt, nullptr, adopt_for_load, nullptr,
				 adopt);
  walk_stmt_load_store_addr_ops (stmt, nullptr, meet, meet, meet);
}

} // namespace ccfi
