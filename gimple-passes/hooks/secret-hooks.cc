/* The hooks of "ccfi-copies" that secrets need.  With alloc:f=secret:

     before:  p = malloc (n);       in f
	      free (q);             anywhere

     after:   p = __ccfi_make_secret (malloc (n), n);
	      free (__ccfi_give_up_secret (q));

   The program's allocator still sees each of its calls, whatever it is.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/hooks/secret-hooks.h"

#include "gimple-passes/hooks/allocation-hooks.h"
#include "plugin/exemptions.h"
#include "plugin/options.h"

#include "calls.h"

namespace ccfi
{
namespace
{

bool
secret_site_p ()
{
  return exemptions_of_blocks (current_function_decl).secret;
}

/* Return the size of the block that SITE returns, which CODE computes before
   it, or null.  */
tree
allocated_size (builder &code, const call_site &site)
{
  tree sizes = lookup_attribute (
      "alloc_size", TYPE_ATTRIBUTES (gimple_call_fntype (site.stmt)));
  if (!sizes || !gimple_call_lhs (site.stmt)
      || gimple_alloca_call_p (site.stmt))
    return NULL_TREE;
  tree size = size_argument (1);
  for (tree each = TREE_VALUE (sizes); each; each = TREE_CHAIN (each))
    size = fold_build2 (
	MULT_EXPR, size_type_node, size,
	fold_convert (size_type_node,
		      site.argument (tree_to_uhwi (TREE_VALUE (each)) - 1)));
  return code.copy_of (code.value_of (size));
}

void
replace_block (builder &code, const call_site &site, routine mark)
{
  tree block = site.argument (0);
  gimple_call_set_arg (site.stmt, 0,
		       code.call_for (TREE_TYPE (block), mark, { block }));
}

} // namespace

bool
hook_secret_blocks (const call_site &site)
{
  if (!ignorelist_has_p ("alloc") || pinned_p ())
    return false;
  block_effect effect = effect_on_block (site.stmt);
  builder code (site.stmt);
  if (effect == block_effect::frees)
    {
      replace_block (code, site, routine::give_up_secret);
      site.precede_with (code);
      return false;
    }

  bool makes = secret_site_p ();
  bool resizes = effect == block_effect::resizes;
  tree size = makes || resizes ? allocated_size (code, site) : NULL_TREE;
  if (!size)
    return false;
  tree old = resizes ? code.copy_of (site.argument (0)) : NULL_TREE;
  if (resizes)
    replace_block (code, site, routine::ordinary_block);
  site.precede_with (code);

  tree target = gimple_call_lhs (site.stmt);
  tree type = gimple_call_return_type (site.stmt);
  tree block = create_tmp_var (type);
  gimple_call_set_lhs (site.stmt, block);
  if (resizes)
    block = code.call_for (type, routine::resize_secret, { old, size, block });
  if (makes)
    block = code.call_for (type, routine::make_secret, { block, size });
  code.assign (target, block);
  gimple_stmt_iterator after = *site.position;
  gsi_insert_seq_after (&after, code.take (), GSI_SAME_STMT);
  return makes;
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
		"function with the attribute %<alloc_size%>",
		fndecl);
}

/* libstdc++ calls pthread_create, where we cannot step in.  */
void
hook_thread_body (gimple_seq *body)
{
  tree fndecl = current_function_decl;
  auto *scope = safe_dyn_cast<gbind *> (gimple_seq_first_stmt (*body));
  if (pinned_p () || !scope || !DECL_VIRTUAL_P (fndecl) || !DECL_NAME (fndecl)
      || !id_equal (DECL_NAME (fndecl), "_M_run"))
    return;
  builder code (DECL_SOURCE_LOCATION (fndecl));
  code.call (routine::thread_started, {});
  gimple_stmt_iterator start = gsi_start (*gimple_bind_body_ptr (scope));
  gsi_insert_seq_before (&start, code.take (), GSI_SAME_STMT);
}

} // namespace ccfi
