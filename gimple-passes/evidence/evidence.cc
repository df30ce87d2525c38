/* "ccfi-evidence" writes the unit's graph of evidence.

     before:  struct job { void (*run) (void); } job = { work };
	      g_array_append_vals (jobs, &job, 1);

     after:   the same, and records that say: work is stored in job.run, which
	      is a field of job, which g_array_append_vals may copy.

   If that function turns out to be stock code, job.run may hold work with no
   tag.  "ccfi-mark" gathers each function's edges, while the types are still
   those of the source.  This pass follows it, and adds those of variables
   before the optimisers can remove any.  The records are top-level assembly,
   which travels through link-time optimisation unchanged.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/evidence/evidence.h"

#include "gimple-passes/evidence/casts.h"
#include "gimple-passes/mark/builder.h"
#include "plugin/hashes.h"
#include "plugin/lto.h"
#include "plugin/passes.h"

namespace ccfi
{
namespace
{

/* The runtime knows a function by its record's name, and other units may know
   it by another.  */
void
link_names (cgraph_node *function)
{
  node known_as = function_node (function->decl);
  tree body = function->ultimate_alias_target ()->decl;
  if (function->ifunc_resolver)
    add_edge (ccfi_node (CCFI_NODE_TYPE,
			 function_type_hash (TREE_TYPE (function->decl))),
	      known_as, CCFI_EDGE_CASTS);
  else if (!DECL_CXX_CONSTRUCTOR_P (body) && !DECL_CXX_DESTRUCTOR_P (body)
	   && known_as
		  != ccfi_function_node (bare_function_name (body).c_str (),
					 CCFI_ANY_TYPE))
    add_edge (recorded_function_node (body), known_as, CCFI_EDGE_CASTS);

  /* One stub may have aliases of many types.  */
  if (body != function->decl && !function->ifunc_resolver
      && TREE_CODE (TREE_TYPE (body)) == FUNCTION_TYPE)
    convert (recorded_function_node (body), TREE_TYPE (body),
	     build_pointer_type (TREE_TYPE (function->decl)));

  /* A program may run its own .init_array.  */
  if (DECL_STATIC_CONSTRUCTOR (body) || DECL_STATIC_DESTRUCTOR (body))
    add_edge (known_as, ccfi_node (CCFI_NODE_TYPE, CCFI_ANY_TYPE),
	      CCFI_EDGE_CASTS);

  std::string name = library_name (function->decl);
  if (startswith (name.c_str (), "__wrap_"))
    add_edge (
	known_as,
	ccfi_function_node (name.c_str () + strlen ("__wrap_"), CCFI_ANY_TYPE),
	CCFI_EDGE_CASTS);
}

/* Another module may load a callback that this one's users can write.  */
void
follow_export (tree variable)
{
  tree type = strip_array_types (TREE_TYPE (variable));
  if (!TREE_PUBLIC (variable) || DECL_EXTERNAL (variable)
      || !leads_to_code_p (type))
    return;
  list_definition (variable);
  list_symbol (variable, CCFI_PLACE_TAKERS);
  if (callback_type_p (type))
    slot_node (variable, type);
}

/* A private callback that this unit never stores must come from whoever calls
   the public FUNCTION, with a declaration of its own, as from Python.  STORED
   has the slots that the unit does store to.  */
void
follow_foreign_callers (tree function, const std::set<node> &stored)
{
  for_each_parameter (TREE_TYPE (function), [&stored] (tree type) {
    for_each_callback (
	completed (POINTER_TYPE_P (type) ? TREE_TYPE (type) : type), {},
	[&stored] (slot_context context, tree callback) {
	  if (context.holder && plain_callback_p (callback)
	      && class_of (context.holder) == CCFI_CLASS_PRIVATE)
	    if (node slot = slot_node (context.holder, callback);
		!stored.count (slot))
	      add_edge (slot, ccfi_place_node (CCFI_PLACE_USERS),
			CCFI_EDGE_FILLS);
	});
  });
}

void
follow_definitions ()
{
  std::vector<tree> exports;
  cgraph_node *function;
  FOR_EACH_DEFINED_FUNCTION (function)
  {
    tree decl = function->decl;
    if (DECL_EXTERNAL (decl) || function->thunk
	|| !signs_pointers_p (function->ultimate_alias_target ()->decl))
      continue;
    link_names (function);
    /* libstdc++ has this stand for the resumption of any coroutine, with no
       cast that we could see.  */
    if (DECL_NAME (decl)
	&& id_equal (DECL_NAME (decl), "__dummy_resume_destroy"))
      add_edge (function_node (decl), lost_type, CCFI_EDGE_CASTS);
    /* Each user of an inline function has its own copy.  */
    if (TREE_PUBLIC (decl) && (!DECL_COMDAT (decl) || function->forced_by_abi))
      {
	list_definition (decl);
	exports.push_back (decl);
      }
  }

  varpool_node *variable;
  FOR_EACH_VARIABLE (variable)
    if (DECL_VIRTUAL_P (variable->decl))
      {
	if (!flag_rtti)
	  list_node (ccfi_place_node (CCFI_PLACE_NO_RTTI), CCFI_PLACE_NO_RTTI);
      }
    else
      {
	follow_import (variable->decl);
	follow_export (variable->decl);
	follow_initializer (variable->decl);
      }

  std::set<node> stored = ends_of_edges (CCFI_EDGE_STORES);
  for (tree decl : exports)
    follow_foreign_callers (decl, stored);
}

const pass_data evidence_pass_data
    = describe_pass (SIMPLE_IPA_PASS, "ccfi-evidence", 0);

class evidence_pass final : public simple_ipa_opt_pass
{
public:
  evidence_pass () : simple_ipa_opt_pass (evidence_pass_data, g)
  {
  }

  bool
  gate (function *) override
  {
    return !in_lto_p && !seen_error ()
	   && (unit_protections () & PROTECT_POINTERS);
  }

  unsigned
  execute (function *) override
  {
    follow_definitions ();
    note_whether_with_ops ();
    std::string text = graph_as_records ();
    if (!text.empty ())
      symtab->finalize_toplevel_asm (
	  build_string (text.size () + 1, text.c_str ()));
    return 0;
  }
};

} // namespace

void
gather_evidence (function *fn)
{
  for_each_statement (fn, [] (gimple *stmt) {
    if (is_gimple_debug (stmt) || gimple_clobber_p (stmt))
      return;
    follow_callbacks (stmt);
    follow_imports (stmt);
    follow_ops_pointers (stmt);
  });
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    for (gphi_iterator at = gsi_start_phis (bb); !gsi_end_p (at);
	 gsi_next (&at))
      follow_callbacks (at.phi ());
  follow_buffers (fn);
  follow_override ();
}

opt_pass *
make_evidence_pass ()
{
  return new evidence_pass;
}

} // namespace ccfi
