/* What becomes of an untyped pointer that leaves a function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_OPERANDS_H
#define CCFI_OPERANDS_H

#include "gimple-passes/evidence/graph.h"

namespace ccfi
{

/* The operand that stands for a function's result.  */
const unsigned result_index = 255;

/* What calls through a pointer send, if the address of a sender is taken.  */
const node indirect_senders = ccfi_node (CCFI_NODE_OPERAND, 0);

/* Whether NAME is a routine of libc's that gives the kernel a buffer.  */
bool sends_p (const std::string &name);

inline bool
byte_p (tree type)
{
  return INTEGRAL_TYPE_P (type) && TYPE_PRECISION (type) == BITS_PER_UNIT;
}

inline bool
points_to_p (tree type, bool (*test) (tree))
{
  return POINTER_TYPE_P (type) && test (TREE_TYPE (type));
}

inline bool
void_p (tree type)
{
  return VOID_TYPE_P (type);
}

/* Whether a parameter or result of TYPE, in a function of SIGNATURE, says
   nothing of what it points to.  A char * with no number is a string.  */
bool untyped_operand_p (tree type, tree signature);

node operand_node (tree fndecl, unsigned index);

/* Return the node that links the callers through a pointer of the type
   SIGNATURE to its functions, if its parameter INDEX is a block to be read. */
node block_parameter_node (tree signature, unsigned index, tree declared);

/* Return where the untyped operand INDEX of CALL goes, with the labels for
   each place.  The callee has DECLARED its type, or that is null.  */
std::map<node, unsigned> ends_of_operand (gcall *call, tree declared,
					  unsigned index);

/* Return what moves the bytes behind a pointer of TYPE in HOLDER, or 0.
   In a library's structure a void * is only kept for the caller, unless the
   library's own templates use it.  */
node mover_of (tree holder, tree type);

} // namespace ccfi

#endif
