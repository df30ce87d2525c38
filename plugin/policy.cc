/* What is checked in each function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/policy.h"

#include "plugin/attributes.h"
#include "plugin/exemptions.h"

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

unsigned
default_policy ()
{
  return options.protections | (options.pad_stack ? PADS : 0)
	 | (options.stats ? COUNTS : 0)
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
    return options.protections & CCFI_PROTECT_RETURN;
  return default_policy ();
}

} // namespace

void
settle_policy (tree fndecl)
{
  if (verdict_on (fndecl))
    return;
  exemptions found = exemptions_of_function (fndecl);
  if (no_ccfi_p (fndecl))
    found.unchecked = PROTECT_ALL;
  unsigned policy
      = (default_policy () & ~found.unchecked) | found.loose << LOOSENED_SHIFT;
  store_policy (fndecl, policy);
  /* The inlined code of a constructor names this, which has no body.  */
  if (DECL_DISREGARD_INLINE_LIMITS (fndecl)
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
  /* GCC keeps the outermost block of inlined code, with or without -g.  */
  for (tree block = LOCATION_BLOCK (location);
       block && TREE_CODE (block) == BLOCK; block = BLOCK_SUPERCONTEXT (block))
    {
      tree origin = BLOCK_ABSTRACT_ORIGIN (block);
      if (origin && TREE_CODE (origin) == FUNCTION_DECL && verdict_on (origin))
	return protections_of (origin);
    }
  return protections_of (current_function_decl);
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
   its calls go by protections_at.  */
bool
policies_allow_inlining_p (tree caller, tree callee)
{
  bool alike = protections_of (caller) == protections_of (callee)
	       && signs_pointers_p (caller) == signs_pointers_p (callee);
  return alike || DECL_DISREGARD_INLINE_LIMITS (callee);
}

} // namespace ccfi
