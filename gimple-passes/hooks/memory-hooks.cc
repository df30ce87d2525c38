/* Keeps tags with their pointers when a library routine copies or sorts
   memory. SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/hooks/memory-hooks.h"

#include "gimple-passes/data/objects.h"
#include "gimple-passes/hooks/control-hooks.h"
#include "gimple-passes/mark/ops-types.h"
#include "plugin/options.h"

namespace ccfi
{
namespace
{

/* Whether TYPE is a number that no program keeps records in.  Arrays of
   32-bit words serve as queues, and those of doubles as aligned storage.  */
bool
plain_number_p (tree type)
{
  return TYPE_MAIN_VARIANT (type) == float_type_node
	 || (INTEGRAL_TYPE_P (type) && int_size_in_bytes (type) == 2);
}

bool
shorter_than_pointer_p (tree size)
{
  return tree_fits_uhwi_p (size) && tree_to_uhwi (size) < UNITS_PER_WORD;
}

/* Whether copying SIZE bytes from FROM to TO is a cast in disguise: a function
   or ops pointer is filled from a void * or an integer, or a local one from
   bytes. */
bool
cast_by_copy_p (tree to, tree from, tree size)
{
  if (!tree_fits_uhwi_p (size) || tree_to_uhwi (size) != UNITS_PER_WORD)
    return false;
  if (ops_pointer_p (element_at (to)))
    return untyped_word_p (element_at (from))
	   && !ops_pointer_p (element_at (from));
  if (!function_pointer_type_p (element_at (to)))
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

tree
object_type_at (tree start)
{
  return TREE_CODE (start) == ADDR_EXPR ? TREE_TYPE (TREE_OPERAND (start, 0))
					: element_at (start);
}

/* Whether the SIZE bytes at START are just the object there.  */
bool
whole_object_p (tree start, tree size)
{
  tree type = object_type_at (start);
  return COMPLETE_TYPE_P (type)
	 && tree_int_cst_equal (size, TYPE_SIZE_UNIT (type));
}

void
hook_copy_between (const call_site &site, tree to, tree from)
{
  tree size = site.argument (2);
  builder code (site.stmt);

  if (cast_by_copy_p (to, from, size))
    code.loosen (to, layout_of (element_at (to)));
  bool data = declares_data_p (element_at (to))
	      || declares_data_p (element_at (from));
  /* A source with no valid tag must not leave the old one in place.  */
  if (whole_object_p (to, size) && carries_data_p (to, from))
    code.call (
	routine::move_object,
	{ to, from, size,
	  layout_argument (data_runs (layout_of (object_type_at (to))), "") });
  if (!string_literal_p (from) && (!shorter_than_pointer_p (size) || data)
      && followed_p (to) && followed_p (from)
      && !(plain_number_p (element_at (to))
	   && plain_number_p (element_at (from))))
    code.call (routine::copy, { to, from, size });
  site.precede_with (code);
}

} // namespace

bool
followed_p (tree block)
{
  return options.untyped_copies || declares_slots_p (element_at (block))
	 || declares_ops_p (element_at (block))
	 || declares_data_p (element_at (block));
}

void
hook_copy (const call_site &site)
{
  hook_copy_between (site, site.argument (0), site.argument (1));
}

void
hook_bcopy (const call_site &site)
{
  hook_copy_between (site, site.argument (1), site.argument (0));
}

/* Only the count tells whether the key has been appended.  */
void
hook_lsearch (const call_site &site)
{
  if (!followed_p (site.argument (0))
      || !POINTER_TYPE_P (gimple_call_return_type (site.stmt)))
    return;
  builder code (site.stmt);
  tree key = code.load (site.argument (0));
  tree size = code.load (site.argument (3));
  tree count
      = fold_build2 (MEM_REF, size_type_node, code.load (site.argument (2)),
		     build_int_cst (ptr_type_node, 0));
  tree before = code.load (count);
  site.precede_with (code);
  tree result = site.capture_result (code);
  tree added = build2 (MINUS_EXPR, size_type_node, code.load (count), before);
  code.call (routine::copy,
	     { result, key,
	       code.value_of (build2 (MULT_EXPR, size_type_node, added,
				      fold_convert (size_type_node, size))) });
  site.follow_with (code);
}

/* A stand-in serves for the qsort that libccfi sees, and the marks for any
   other: a hidden one, or one that the linker has wrapped.  */
void
hook_qsort (const call_site &site)
{
  tree records = site.argument (0);
  tree element = element_at (records);
  if (!followed_p (records) || SCALAR_FLOAT_TYPE_P (element)
      || (shorter_than_pointer_p (site.argument (2))
	  && !declares_data_p (element)))
    return;
  builder code (site.stmt);
  tree ticket = create_tmp_var (size_type_node);
  code.call (routine::sorting,
	     { records, site.argument (1), site.argument (2), site.callee () },
	     ticket);
  site.precede_with (code);
  redirect (site);
  code.call (routine::sorted,
	     { records, site.argument (1), site.argument (2), ticket });
  site.follow_with (code);
}

} // namespace ccfi
