/* What is checked in each function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/policy.h"

#include "plugin/attributes.h"
#include "plugin/ignorelist.h"
#include "plugin/names.h"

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

unsigned
default_policy ()
{
  return options.protections | (options.pad_stack ? PADS : 0)
	 | (options.protections & PROTECT_POINTERS ? SIGNS : 0);
}

unsigned
policy_of (tree fndecl)
{
  tree attribute
      = lookup_attribute (policy_attribute, DECL_ATTRIBUTES (fndecl));
  if (attribute)
    return tree_to_uhwi (TREE_VALUE (TREE_VALUE (attribute)));

  /* This one was compiled with -flto and without the plugin.  Only the RTL
     passes still come in time.  */
  if (in_lto_p && !DECL_ARTIFICIAL (DECL_ORIGIN (fndecl)))
    return options.protections & CCFI_PROTECT_RETURN;
  return default_policy ();
}

exemptions
exemptions_of (tree fndecl)
{
  exemptions found;
  if (no_ccfi_p (fndecl))
    found.unchecked = PROTECT_ALL;
  if (const char *file = DECL_SOURCE_FILE (fndecl))
    {
      consult_ignorelist ("src", file, found);
      if (startswith (file, "./"))
	consult_ignorelist ("src", file + 2, found);
    }
  if (ignorelist_has_p ("fun"))
    {
      consult_ignorelist ("fun",
			  targetm.strip_name_encoding (IDENTIFIER_POINTER (
			      DECL_ASSEMBLER_NAME (fndecl))),
			  found);
      consult_ignorelist ("fun", function_name (fndecl), found);
      consult_ignorelist ("fun", qualified_name (fndecl), found);
    }
  return found;
}

bool (*target_can_inline_p) (tree, tree);

/* Returns and calls are guarded late, by the policy of the function that they
   have ended up in.  And a stock function that vanished into a hardened one
   would leave the runtime no sign of it.  */
bool
can_inline_p (tree caller, tree callee)
{
  bool alike = protections_of (caller) == protections_of (callee)
	       && signs_pointers_p (caller) == signs_pointers_p (callee);
  return (alike || DECL_DISREGARD_INLINE_LIMITS (callee))
	 && target_can_inline_p (caller, callee);
}

} // namespace

void
settle_policy (tree fndecl)
{
  if (lookup_attribute (policy_attribute, DECL_ATTRIBUTES (fndecl)))
    return;
  exemptions found = exemptions_of (fndecl);
  unsigned policy
      = (default_policy () & ~found.unchecked) | found.loose << LOOSENED_SHIFT;
  DECL_ATTRIBUTES (fndecl) = tree_cons (
      get_identifier (policy_attribute),
      build_tree_list (NULL_TREE, build_int_cst (unsigned_type_node, policy)),
      DECL_ATTRIBUTES (fndecl));
}

unsigned
protections_of (tree fndecl)
{
  return policy_of (fndecl) & PROTECT_ALL;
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

void
guard_inlining ()
{
  target_can_inline_p = targetm.target_option.can_inline_p;
  targetm.target_option.can_inline_p = can_inline_p;
}

} // namespace ccfi
