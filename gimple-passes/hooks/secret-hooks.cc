/* The hooks of "ccfi-copies" and "ccfi-allocations" that secrets need.  With
   alloc:f=secret:

     before:  p = malloc (n);       in f
	      free (q);             anywhere

     after:   p = __ccfi_make_secret (malloc (n), n);
	      q = __ccfi_give_up_secret (q);
	      __ccfi_wipe_block (q, 0, free);
	      free (q);

   The program's allocator still sees each of its calls, whatever it is.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/hooks/secret-hooks.h"

#include "gimple-passes/hooks/allocation-hooks.h"
#include "plugin/exemptions.h"
#include "plugin/names.h"
#include "plugin/options.h"
#include "plugin/policy.h"

#include "calls.h"

namespace ccfi
{
namespace
{

bool
listed_secrets_p (const call_site &site)
{
  return secrets_listed_at (gimple_location (site.stmt));
}

bool
secret_site_p ()
{
  return exemptions_of_blocks (current_function_decl).secret;
}

/* Return which of CALL's arguments have the size of its result for their
   product.  With no attribute, only a name such as xmalloc is trusted.  */
std::vector<unsigned>
size_factors (gcall *call)
{
  std::vector<unsigned> factors;
  if (tree sizes = lookup_attribute (
	  "alloc_size", TYPE_ATTRIBUTES (gimple_call_fntype (call))))
    {
      for (tree each = TREE_VALUE (sizes); each; each = TREE_CHAIN (each))
	factors.push_back (tree_to_uhwi (TREE_VALUE (each)) - 1);
      return factors;
    }
  tree callee = gimple_call_fndecl (call);
  std::string name = callee ? bare_function_name (callee) : "";
  auto named_p = [&name] (const std::string &ending) {
    return name.size () >= ending.size ()
	   && name.substr (name.size () - ending.size ()) == ending;
  };
  size_t expected
      = named_p ("calloc")
	    ? 2
	    : named_p ("malloc") || named_p ("zalloc") || named_p ("realloc");
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (tree type = TREE_TYPE (gimple_call_arg (call, i));
	INTEGRAL_TYPE_P (type) && untyped_word_p (type))
      factors.push_back (i);
  if (factors.size () != expected)
    factors.clear ();
  return factors;
}

/* Return the size of the block that SITE returns, which CODE computes before
   it, or null.  */
tree
allocated_size (builder &code, const call_site &site)
{
  std::vector<unsigned> factors = size_factors (site.stmt);
  if (factors.empty () || !POINTER_TYPE_P (gimple_call_return_type (site.stmt))
      || gimple_alloca_call_p (site.stmt))
    return NULL_TREE;
  tree size = size_argument (1);
  for (unsigned index : factors)
    size = fold_build2 (MULT_EXPR, size_type_node, size,
			fold_convert (size_type_node, site.argument (index)));
  return code.copy_of (code.value_of (size));
}

void
replace_block (builder &code, const call_site &site, routine mark)
{
  tree block = site.argument (0);
  gimple_call_set_arg (site.stmt, 0,
		       code.call_for (TREE_TYPE (block), mark, { block }));
  update_stmt (site.stmt);
}

/* Add CODE after SITE, which stays the current statement.  */
void
follow (const call_site &site, builder &code)
{
  gimple_stmt_iterator after = *site.position;
  call_site{ site.stmt, &after }.follow_with (code);
}

/* Follow SITE with CODE, which gives the program what REPLACE makes of the
   result.  */
template <typename Replace>
void
replace_result (const call_site &site, builder &code, Replace replace)
{
  tree target = gimple_call_lhs (site.stmt);
  gimple_call_set_lhs (site.stmt, NULL_TREE);
  tree block = replace (site.capture_result (code));
  if (target)
    code.assign (target, block);
  follow (site, code);
}

void
hook_mapping (const call_site &site)
{
  builder code (site.stmt);
  tree size = code.copy_of (site.argument (1));
  tree rights = code.copy_of (site.argument (2));
  site.precede_with (code);
  code.call (routine::make_mapping_secret,
	     { site.capture_result (code), size, rights });
  follow (site, code);
}

/* libstdc++ calls pthread_create, where we cannot step in.  */
bool
starts_thread_p (tree fndecl)
{
  return DECL_VIRTUAL_P (fndecl) && DECL_NAME (fndecl)
	 && id_equal (DECL_NAME (fndecl), "_M_run");
}

void
give_up_argument (builder &code, tree fndecl)
{
  tree block = DECL_ARGUMENTS (fndecl);
  if (TREE_CODE (TREE_TYPE (fndecl)) == METHOD_TYPE)
    block = DECL_CHAIN (block);
  if (block && TREE_CODE (TREE_TYPE (block)) == POINTER_TYPE)
    code.assign (block,
		 code.call_for (TREE_TYPE (block), routine::give_up_secret,
				{ code.value_of (block) }));
  else
    error_at (DECL_SOURCE_LOCATION (fndecl),
	      "the list says that %qD frees blocks, but its first parameter "
	      "is no pointer",
	      fndecl);
}

} // namespace

bool
hook_secret_allocation (const call_site &site)
{
  if (!secret_site_p () || pinned_p ())
    return false;
  if (maps_memory_p (site.stmt))
    {
      hook_mapping (site);
      return true;
    }
  builder code (site.stmt);
  tree size
      = gimple_call_lhs (site.stmt) ? allocated_size (code, site) : NULL_TREE;
  if (!size)
    return false;
  site.precede_with (code);
  replace_result (site, code, [&] (tree block) {
    return code.call_for (TREE_TYPE (block), routine::make_secret,
			  { block, size });
  });
  return true;
}

void
hook_secret_resize (const call_site &site)
{
  if (!listed_secrets_p (site))
    return;
  builder code (site.stmt);
  tree count = code.copy_of (site.argument (1));
  tree size = site.argument_count () == 3 ? code.copy_of (site.argument (2))
					  : size_argument (1);
  tree old = code.copy_of (site.argument (0));
  replace_block (code, site, routine::ordinary_block);
  site.precede_with (code);
  replace_result (site, code, [&] (tree block) {
    return code.call_for (TREE_TYPE (block), routine::resize_secret,
			  { old, count, size, block });
  });
}

void
hook_secret_release (const call_site &site, tree size)
{
  if (!listed_secrets_p (site))
    return;
  builder code (site.stmt);
  replace_block (code, site, routine::give_up_secret);
  /* The program's own free is never trusted with a question.  */
  if (!site.callee_defined_p () || !integer_zerop (size))
    code.call (routine::wipe_block,
	       { site.argument (0), size, site.callee () });
  site.precede_with (code);
}

void
hook_stream_in_gate (const call_site &site)
{
  builder code (site.stmt);
  if (listed_secrets_p (site) && !site.callee_defined_p ())
    code.call (routine::wipe_stream, { site.argument (0) });
  site.precede_with (code);
}

void
check_secret_blocks (bool allocated)
{
  tree fndecl = current_function_decl;
  if (allocated || !secret_site_p ())
    return;
  if (pinned_p ())
    error_at (DECL_SOURCE_LOCATION (fndecl),
	      "the blocks of %qD cannot be secret: secrets need %<abi=sysv%>",
	      fndecl);
  else
    warning_at (DECL_SOURCE_LOCATION (fndecl), 0,
		"the list makes the blocks of %qD secret, but it calls no "
		"function that is named like %<malloc%> or has the attribute "
		"%<alloc_size%>",
		fndecl);
}

void
hook_secret_entry (gimple_seq *body)
{
  tree fndecl = current_function_decl;
  auto *scope = safe_dyn_cast<gbind *> (gimple_seq_first_stmt (*body));
  if (pinned_p () || !scope)
    return;
  builder code (DECL_SOURCE_LOCATION (fndecl));
  if (starts_thread_p (fndecl))
    code.call (routine::thread_started, {});
  if (ignorelist_has_secrets_p () && exemptions_of_function (fndecl).frees)
    give_up_argument (code, fndecl);
  gimple_stmt_iterator start = gsi_start (*gimple_bind_body_ptr (scope));
  gsi_insert_seq_before (&start, code.take (), GSI_SAME_STMT);
}

} // namespace ccfi
