/* The nodes that stand for slots and types, and the edges that their
   declarations imply.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_SHAPES_H
#define CCFI_SHAPES_H

#include "gimple-passes/evidence/graph.h"
#include "gimple-passes/mark/slots.h"

namespace ccfi
{

template <typename Visitor>
void
for_each_field (tree record, Visitor visit)
{
  for (tree field = TYPE_FIELDS (record); field; field = DECL_CHAIN (field))
    if (TREE_CODE (field) == FIELD_DECL)
      visit (field);
}

template <typename Visitor>
void
for_each_parameter (tree function_type, Visitor visit)
{
  for (tree list = TYPE_ARG_TYPES (function_type); list;
       list = TREE_CHAIN (list))
    visit (TREE_VALUE (list));
}

/* Return the node of a callback of TYPE in HOLDER, which may be null.  Link it
   to its structure, and to the stock code that knows its declaration.  */
node slot_node (tree holder, tree type);

/* Return the node of the code that knows the package's header FILE.  */
node header_node (const char *file);

/* Return the node of whatever runs when that callback is called.  */
node callee_node (tree holder, tree type);

/* Likewise for a virtual method of CLASS_TYPE.  */
node method_node (tree class_type);

/* Return the node of the polymorphic CLASS_TYPE, or 0.  */
node class_node (tree class_type);

/* Return the name of a structure or union, or else something like one.  */
std::string record_name (tree type);

/* Return a node to which the slots lead that lie in an object of TYPE, or 0 if
   it has none.  HOLDER matters if the object is itself made of callbacks.  */
node contents_node (tree type, tree holder = NULL_TREE);

/* Likewise for the slots that whoever knows TYPE can find from such an object,
   but for those that stock code is taken to know anyway.  Those of classes
   count only if the object is RECEIVED, or they are private.  */
node shape_node (tree type, bool received);

/* Whether a value of TYPE leads to a callback or a polymorphic object.  */
bool leads_to_code_p (tree type);

/* Whether it leads to anything that could be one: a void *, a wide number, or
   what is not declared here.  */
bool may_hide_code_p (tree type);

/* Whether TYPE is a callback, or mostly a table of them.  */
bool table_p (tree type);

/* Whether DECL, or the type, belongs to the C++ library.  */
bool standard_p (tree decl_or_type);

} // namespace ccfi

#endif
