/* Where a callback is taken for a value of another type.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_EVIDENCE_CASTS_H
#define CCFI_EVIDENCE_CASTS_H

#include "gimple-passes/evidence/shapes.h"
#include "plugin/hashes.h"

namespace ccfi
{

const node lost_type = ccfi_node (CCFI_NODE_TYPE, CCFI_ANY_TYPE);

/* A method's is checked with no regard to its type.  */
inline bool
plain_callback_p (tree type)
{
  return function_pointer_type_p (type)
	 && TREE_CODE (TREE_TYPE (type)) == FUNCTION_TYPE;
}

inline node
type_node (tree pointer_type)
{
  return ccfi_node (CCFI_NODE_TYPE, type_hash (pointer_type));
}

/* Call VISIT with the context and the type of each callback that lies in an
   object of TYPE in CONTEXT.  Once for each field will do.  */
template <typename Visitor>
void
for_each_callback (tree type, slot_context context, Visitor visit,
		   std::set<std::pair<tree, bool>> &seen)
{
  type = strip_array_types (type);
  if (callback_type_p (type))
    visit (context.of_type (type), type);
  else if (RECORD_OR_UNION_TYPE_P (type) && contents_node (type)
	   && seen.insert ({ type, context.listed }).second)
    for_each_field (completed (type), [&] (tree field) {
      for_each_callback (TREE_TYPE (field), context.in_field (field), visit,
			 seen);
    });
}

template <typename Visitor>
void
for_each_callback (tree type, slot_context context, Visitor visit)
{
  std::set<std::pair<tree, bool>> seen;
  for_each_callback (type, context, visit, seen);
}

/* Other languages declare external functions as they please.  */
inline bool
keeps_prototypes_p ()
{
  return lang_GNU_C () || lang_GNU_CXX ();
}

/* Functions of SOURCE, which have the type FROM, are taken for values of the
   type TO, which may be null.  */
void convert (node source, tree from, tree to);

/* POINTER is taken for one of the type TO.  */
void follow_pointer (tree pointer, tree to);

/* REFERENCE may see its memory as another type than that has.  */
void follow_access (tree reference);

/* The functions that VARIABLE starts out with are read as something else.  */
void lose_initial_types (tree variable);

} // namespace ccfi

#endif
