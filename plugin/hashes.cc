/* The hashes that modules must agree on, whichever compiler built them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/hashes.h"

namespace ccfi
{
namespace
{

/* Return the 32-bit FNV-1a hash of TEXT.  */
uint32_t
hash_text (const std::string &text)
{
  uint32_t hash = 0x811c9dc5;
  for (unsigned char c : text)
    hash = (hash ^ c) * 0x01000193;
  return hash;
}

/* Spell a parameter or result for the hash, coarsely.  A structure's size is
   left out, since one file may see it incomplete.  */
std::string
spell (tree type)
{
  if (VOID_TYPE_P (type))
    return "v";
  if (POINTER_TYPE_P (type) || TREE_CODE (type) == NULLPTR_TYPE
      || (TREE_CODE (type) == UNION_TYPE && TYPE_TRANSPARENT_AGGR (type)))
    return "p";
  if (AGGREGATE_TYPE_P (type))
    return "s";
  HOST_WIDE_INT size = COMPLETE_TYPE_P (type) ? int_size_in_bytes (type) : 4;
  return (INTEGRAL_TYPE_P (type) ? "i" : "f") + std::to_string (size);
}

} // namespace

uint32_t
function_type_hash (tree function)
{
  /* C lets a function of any parameters stand for one with no prototype.  */
  if (!TYPE_ARG_TYPES (function))
    return CCFI_ANY_TYPE;

  /* A list that is not variadic ends in void.  */
  std::string spelling = spell (TREE_TYPE (function));
  for (tree list = TYPE_ARG_TYPES (function); list; list = TREE_CHAIN (list))
    spelling += spell (TREE_VALUE (list));
  return hash_text (spelling) % CCFI_TYPE_MASK + 1;
}

uint32_t
thread_local_hash (tree variable)
{
  /* Link-time optimisation changes assembler names, but not this one.  */
  return hash_text (
      DECL_NAME (variable) ? IDENTIFIER_POINTER (DECL_NAME (variable)) : "");
}

} // namespace ccfi
