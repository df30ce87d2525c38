/* Keeps tags with their pointers when a library routine moves or frees memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/hooks/memory-hooks.h"

#include "gimple-passes/hooks/control-hooks.h"
#include "plugin/options.h"

namespace ccfi
{
namespace
{

/* Whether TYPE is a number that no program keeps pointers in.  */
bool
plain_number_p (tree type)
{
  return SCALAR_FLOAT_TYPE_P (type)
	 || (INTEGRAL_TYPE_P (type) && int_size_in_bytes (type) > 1
	     && int_size_in_bytes (type) < UNITS_PER_WORD);
}

bool
followed_p (tree block)
{
  return options.untyped_copies || declares_slots_p (element_at (block));
}

/* Whether copying SIZE bytes from FROM to TO is a cast in disguise: a function
   pointer is filled from a void * or an integer, or a local one from bytes. */
bool
cast_by_copy_p (tree to, tree from, tree size)
{
  if (!function_pointer_type_p (element_at (to)) || !tree_fits_uhwi_p (size)
      || tree_to_uhwi (size) != UNITS_PER_WORD)
    return false;
  auto scalar_variable = [] (tree address) {
    tree object = TREE_CODE (address) == ADDR_EXPR ? TREE_OPERAND (address, 0)
						   : NULL_TREE;
    return object && DECL_P (object) && !AGGREGATE_TYPE_P (TREE_TYPE (object))
	       ? object
	       : NULL_TREE;
  };
  tree source = element_at (from);
  if (untyped_word_p (source)
      && (POINTER_TYPE_P (source) || scalar_variable (from)))
    return true;
  return scalar_variable (to) && !is_global_var (scalar_variable (to))
	 && !declares_slots_p (source);
}

void
hook_copy_between (const call_site &site, tree to, tree from)
{
  tree size = site.argument (2);
  builder code (site.stmt);

  bool too_short
      = tree_fits_uhwi_p (size) && tree_to_uhwi (size) < UNITS_PER_WORD;
  if (cast_by_copy_p (to, from, size))
    code.loosen (to, layout_of (element_at (to)));
  bool data = declares_data_p (element_at (to))
	      || declares_data_p (element_at (from));
  if (!string_literal_p (from) && (!too_short || data) && followed_p (to)
      && followed_p (from)
      && !(plain_number_p (element_at (to))
	   && plain_number_p (element_at (from))))
    code.call (routine::copy, { to, from, size });
  site.precede_with (code);
}

} // namespace

void
hook_copy (const call_site &site)
{
  hook_copy_between (site, site.argument (0), site.argument (1));
}

/* Zeros with old tags would be taken for corrupt data.  A memset of any other
   size than the object's may be just that.  */
void
hook_memset (const call_site &site)
{
  tree start = site.argument (0);
  tree type = TREE_CODE (start) == ADDR_EXPR
		  ? TREE_TYPE (TREE_OPERAND (start, 0))
		  : element_at (start);
  builder code (site.stmt);
  if (integer_zerop (site.argument (1)) && COMPLETE_TYPE_P (type)
      && tree_int_cst_equal (site.argument (2), TYPE_SIZE_UNIT (type)))
    code.forget_data (build_simple_mem_ref (start), type);
  site.precede_with (code);
}

void
hook_bcopy (const call_site &site)
{
  hook_copy_between (site, site.argument (1), site.argument (0));
}

/* The allocator goes along as an argument: the runtime may know another by
   that name than this module does.  */
void
hook_realloc (const call_site &site)
{
  if (!followed_p (site.argument (0)))
    return;
  builder code (site.stmt);
  tree lhs = gimple_call_lhs (site.stmt);
  if (gimple_call_num_args (site.stmt) == 2)
    code.call (routine::resize,
	       { site.argument (0), site.argument (1), site.callee () }, lhs);
  else
    code.call (routine::resize_array,
	       { site.argument (0), site.argument (1), site.argument (2),
		 site.callee () },
	       lhs);
  site.replace_with (code);
}

void
hook_free (const call_site &site)
{
  builder code (site.stmt);
  code.call (routine::drop_block, { site.argument (0), site.callee () });
  site.precede_with (code);
}

void
hook_sized_delete (const call_site &site)
{
  builder code (site.stmt);
  code.call (routine::drop, { site.argument (0), site.argument (1) });
  site.precede_with (code);
}

void
hook_mremap (const call_site &site)
{
  if (!options.untyped_copies)
    return;
  builder finish (site.stmt);
  builder code (site.stmt);
  code.call (routine::remapped,
	     { site.capture_result (finish), site.argument (0),
	       site.argument (1), site.argument (2) });
  site.follow_with (code);
  site.follow_with (finish);
}

void
hook_qsort (const call_site &site)
{
  if (followed_p (site.argument (0))
      && !plain_number_p (element_at (site.argument (0))))
    redirect (site);
}

} // namespace ccfi
