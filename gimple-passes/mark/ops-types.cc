/* Which pointers lead to tables of functions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/ops-types.h"

#include "gimple-passes/mark/slots.h"
#include "gimple-passes/mark/type-memo.h"
#include "plugin/exemptions.h"
#include "plugin/fields.h"
#include "plugin/options.h"

namespace ccfi
{
namespace
{

/* Return the type that FIELD points at and may change, or null.  */
tree
object_behind (tree field)
{
  tree type = TREE_TYPE (field);
  return POINTER_TYPE_P (type) && !TYPE_READONLY (TREE_TYPE (type))
	     ? completed (TREE_TYPE (type))
	     : NULL_TREE;
}

/* Return by how many a TYPE's functions outnumber the members that make it
   an object.  A table may have any numbers, names and other constants.  */
double
surplus_of_functions (tree type)
{
  if (function_pointer_type_p (type))
    return 1;
  if (TREE_CODE (type) == ARRAY_TYPE)
    {
      HOST_WIDE_INT each = int_size_in_bytes (TREE_TYPE (type));
      double surplus = surplus_of_functions (TREE_TYPE (type));
      HOST_WIDE_INT count = each > 0 ? int_size_in_bytes (type) / each : 1;
      return surplus > 0 ? surplus * static_cast<double> (MAX (count, 1)) : -1;
    }
  if (POINTER_TYPE_P (type))
    return TYPE_READONLY (TREE_TYPE (type)) ? 0 : -1;
  if (TREE_CODE (type) != RECORD_TYPE || method_pointer_type_p (type))
    return AGGREGATE_TYPE_P (type) ? -1 : 0;

  static type_memo<double> memo;
  return memo.get (type, [type] {
    /* Most structures with a link are a list's nodes, and most with two
       pointers to one kind of object are its head.  */
    const double link_weight = 4;
    double surplus = 0;
    std::set<tree> objects;
    any_field_p (type, [&] (tree field) {
      tree object = object_behind (field);
      bool repeated = object && TREE_CODE (object) == RECORD_TYPE
		      && !objects.insert (object).second;
      surplus += link_p (field) || repeated
		     ? -link_weight
		     : surplus_of_functions (TREE_TYPE (field));
      return false;
    });
    return surplus;
  });
}

enum class pointee
{
  other,
  unknown,
  table
};

pointee
classify (tree record)
{
  exemptions entry = exemptions_of_type (record);
  if (entry.any () & CCFI_PROTECT_OPS)
    return pointee::other;
  if (entry.table)
    return pointee::table;
  /* C++ has too many classes that are only declared.  */
  if (!COMPLETE_TYPE_P (record))
    return lang_hooks.types.classify_record
		   && lang_hooks.types.classify_record (record)
			  == RECORD_IS_CLASS
	       ? pointee::other
	       : pointee::unknown;
  if (TREE_CODE (record) != RECORD_TYPE || first_vptr_field (record)
      || any_field_p (record, [] (tree field) {
	   return TREE_PRIVATE (field) || TREE_PROTECTED (field);
	 }))
    return pointee::other;
  if (surplus_of_functions (record) > 0)
    return pointee::table;
  /* C derives one table from another by putting that first.  */
  tree first = first_field (record);
  return first && RECORD_OR_UNION_TYPE_P (TREE_TYPE (first))
		 && classify (completed (TREE_TYPE (first))) != pointee::other
	     ? pointee::unknown
	     : pointee::other;
}

pointee
pointee_of (tree type)
{
  if (!(options.protections & CCFI_PROTECT_OPS) || !POINTER_TYPE_P (type)
      || !RECORD_OR_UNION_TYPE_P (TREE_TYPE (type))
      || method_pointer_type_p (TREE_TYPE (type)))
    return pointee::other;
  tree record = completed (TREE_TYPE (type));
  static type_memo<pointee> memo;
  return memo.get (record, [record] { return classify (record); });
}

} // namespace

bool
link_p (tree field)
{
  return TREE_CODE (field) == FIELD_DECL
	 && object_behind (field) == TYPE_MAIN_VARIANT (DECL_CONTEXT (field));
}

bool
table_pointer_p (tree type)
{
  return pointee_of (type) == pointee::table;
}

bool
ops_pointer_p (tree type)
{
  return pointee_of (type) != pointee::other;
}

bool
declares_ops_p (tree type)
{
  type = strip_array_types (type);
  if (!(options.protections & CCFI_PROTECT_OPS)
      || !RECORD_OR_UNION_TYPE_P (type))
    return ops_pointer_p (type);
  static type_memo<bool> memo;
  return memo.get (type, [type] {
    return any_field_p (
	type, [] (tree field) { return declares_ops_p (TREE_TYPE (field)); });
  });
}

} // namespace ccfi
