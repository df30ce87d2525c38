/* What is checked in each function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/policy.h"

#include "plugin/attributes.h"
#include "plugin/exemptions.h"
#include "plugin/fields.h"
#include "plugin/secrets.h"

namespace ccfi
{
namespace
{

/* No source file can spell a name with a space.  */
const char policy_attribute[] = "ccfi policy";

/* A policy is the protections, and these.  */
const unsigned LOOSENED_SHIFT = 8;
const unsigned SIGNS = 1U << 16;
const unsigned PADS = 1U << 17;
const unsigned COUNTS = 1U << 18;
const unsigned FAST = 1U << 19;
const unsigned SIGNS_ON_DEMAND = 1U << 20;
const unsigned BESIDE_FAST_CODE = 1U << 21;
const unsigned LISTS_SECRETS = 1U << 22;

unsigned
default_policy ()
{
  return (options.protections & PROTECT_DEFAULT)
	 | (options.pad_stack ? PADS : 0) | (options.stats ? COUNTS : 0)
	 | (options.fast ? FAST | SIGNS_ON_DEMAND | BESIDE_FAST_CODE : 0)
	 | (ignorelist_has_fast_p () ? BESIDE_FAST_CODE : 0)
	 | (ignorelist_has_secrets_p () && !pinned_p () ? LISTS_SECRETS : 0)
	 | (options.protections & PROTECT_POINTERS ? SIGNS : 0);
}

/* Return the attribute that holds FNDECL's policy, or null.  */
tree
verdict_on (tree fndecl)
{
  return lookup_attribute (policy_attribute, DECL_ATTRIBUTES (fndecl));
}

void
store_policy (tree fndecl, unsigned policy)
{
  DECL_ATTRIBUTES (fndecl) = tree_cons (
      get_identifier (policy_attribute),
      build_tree_list (NULL_TREE, build_int_cst (unsigned_type_node, policy)),
      DECL_ATTRIBUTES (fndecl));
}

unsigned
policy_of (tree fndecl)
{
  if (tree attribute = verdict_on (fndecl))
    return tree_to_uhwi (TREE_VALUE (TREE_VALUE (attribute)));

  /* This one was compiled with -flto and without the plugin.  Only the RTL
     passes still come in time.  */
  if (in_lto_p && !DECL_ARTIFICIAL (DECL_ORIGIN (fndecl)))
    return default_policy () & (CCFI_PROTECT_RETURN | FAST);
  return default_policy ();
}

/* Return the function whose policy holds for the statement at LOCATION.  */
tree
source_of (location_t location)
{
  /* GCC keeps the outermost block of inlined code, with or without -g.  */
  for (tree block = LOCATION_BLOCK (location);
       block && TREE_CODE (block) == BLOCK; block = BLOCK_SUPERCONTEXT (block))
    {
      tree origin = BLOCK_ABSTRACT_ORIGIN (block);
      if (origin && TREE_CODE (origin) == FUNCTION_DECL && verdict_on (origin))
	return origin;
    }
  return current_function_decl;
}

/* Whether TYPE is an array or has one.  KNOWN keeps the answers.  */
bool
holds_array_p (tree type, std::map<tree, bool> &known)
{
  if (!RECORD_OR_UNION_TYPE_P (type))
    return TREE_CODE (type) == ARRAY_TYPE;
  auto [place, fresh] = known.emplace (type, false);
  if (fresh)
    place->second = any_field_p (type, [&known] (tree field) {
      return holds_array_p (TREE_TYPE (field), known);
    });
  return place->second;
}

/* Whether NODE may have an array in its frame, with all that is to be inlined
   into it.  At link time its body is not there to tell.  */
bool
has_local_array_p (cgraph_node *node)
{
  function *body = node ? DECL_STRUCT_FUNCTION (node->decl) : nullptr;
  if (!body || !body->cfg || local_arrays_of (body))
    return true;
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (!call->inline_failed && has_local_array_p (call->callee))
      return true;
  return false;
}

} // namespace

unsigned
local_arrays_of (function *body)
{
  unsigned found = body->calls_alloca ? CCFI_RECORD_ARRAY : 0;
  std::map<tree, bool> known;
  for (tree local : body->local_decls)
    if (VAR_P (local) && !is_global_var (local)
	&& holds_array_p (TREE_TYPE (local), known))
      {
	tree source = DECL_CONTEXT (DECL_ORIGIN (local));
	bool own = !source || TREE_CODE (source) != FUNCTION_DECL
		   || DECL_ORIGIN (source) == DECL_ORIGIN (body->decl)
		   || DECL_DISREGARD_INLINE_LIMITS (source);
	found |= own ? CCFI_RECORD_ARRAY : CCFI_RECORD_INLINED_ARRAY;
      }
  return found;
}

void
settle_policy (tree fndecl)
{
  if (verdict_on (fndecl))
    return;
  exemptions found = exemptions_of_function (fndecl);
  if (no_ccfi_p (fndecl))
    found.unchecked = PROTECT_ALL;
  /* A loose ops pointer has no check.  */
  found.loose |= found.unchecked & CCFI_PROTECT_OPS;
  unsigned policy = (default_policy () & ~found.unchecked)
		    | found.loose << LOOSENED_SHIFT | (found.fast ? FAST : 0);
  store_policy (fndecl, policy);
  settle_gate (fndecl);
  /* The inlined code of a constructor names this, which has no body.  */
  if ((DECL_DISREGARD_INLINE_LIMITS (fndecl) || ignorelist_has_fast_p ())
      && !verdict_on (DECL_ORIGIN (fndecl)))
    store_policy (DECL_ORIGIN (fndecl), policy);
}

unsigned
protections_of (tree fndecl)
{
  return policy_of (fndecl) & PROTECT_ALL;
}

unsigned
protections_at (location_t location)
{
  return protections_of (source_of (location));
}

bool
fast_p (tree fndecl)
{
  return policy_of (fndecl) & FAST;
}

bool
fast_at (location_t location)
{
  return fast_p (source_of (location));
}

bool
secrets_listed_at (location_t location)
{
  return (policy_of (source_of (location)) | policy_of (current_function_decl))
	 & LISTS_SECRETS;
}

bool
signs_on_demand_p (tree fndecl)
{
  return policy_of (fndecl) & SIGNS_ON_DEMAND;
}

bool
beside_fast_code_p (tree fndecl)
{
  return policy_of (fndecl) & BESIDE_FAST_CODE;
}

unsigned
loosened_in (tree fndecl)
{
  return policy_of (fndecl) >> LOOSENED_SHIFT & PROTECT_ALL;
}

bool
signs_pointers_p (tree fndecl)
{
  return policy_of (fndecl) & SIGNS;
}

bool
pads_stack_p (tree fndecl)
{
  /* With -flto, the option counts at either step.  */
  return (options.pad_stack || policy_of (fndecl) & PADS)
	 && protections_of (fndecl);
}

bool
counts_p (tree fndecl)
{
  /* Likewise.  */
  return options.stats || policy_of (fndecl) & COUNTS;
}

/* A return is guarded by the policy of the function that it has ended up in.
   And a stock function that vanished into a hardened one would leave the
   runtime no sign of it.  What must be inlined has no return to guard, and
   its calls go by protections_at.

   Full code keeps its checks of pointers in a fast function, so its small
   helpers may be inlined there.  One with an array on its stack may not.  */
bool
policies_allow_inlining_p (tree caller, tree callee)
{
  bool alike = protections_of (caller) == protections_of (callee)
	       && signs_pointers_p (caller) == signs_pointers_p (callee);
  if (fast_p (caller) != fast_p (callee))
    alike = alike && fast_p (caller)
	    && !has_local_array_p (cgraph_node::get (callee));
  return alike || DECL_DISREGARD_INLINE_LIMITS (callee);
}

} // namespace ccfi
