/* What becomes of an untyped pointer that leaves a function.  Some routines of
   libc are known by name, and any other callee is judged by the call's looks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/evidence/operands.h"

#include "gimple-passes/evidence/evidence.h"
#include "gimple-passes/mark/marking.h"
#include "gimple-passes/mark/ops-types.h"
#include "plugin/hashes.h"

namespace ccfi
{
namespace
{

/* Whether a pointer to TYPE is there for a callback to be written through.  */
bool
out_parameter_p (tree type)
{
  return !TYPE_READONLY (type)
	 && (callback_type_p (type) || ops_pointer_p (type)
	     || points_to_p (type, void_p));
}

bool
size_type_p (tree type)
{
  return TREE_CODE (type) == INTEGER_TYPE
	 && TYPE_PRECISION (type) >= (TYPE_UNSIGNED (type) ? 32 : 64);
}

/* Whether the FLAGS of an mmap may ask for shared memory.  */
bool
may_share_p (tree flags, int depth = 4)
{
  const unsigned map_shared = 1, map_private = 2;
  if (TREE_CODE (flags) == INTEGER_CST)
    return TREE_INT_CST_LOW (flags) & map_shared;
  gimple *definition = TREE_CODE (flags) == SSA_NAME && depth
			   ? SSA_NAME_DEF_STMT (flags)
			   : nullptr;
  if (auto *choice = safe_dyn_cast<gphi *> (definition))
    {
      for (unsigned i = 0; i < gimple_phi_num_args (choice); i++)
	if (may_share_p (gimple_phi_arg_def (choice, i), depth - 1))
	  return true;
      return false;
    }
  if (!definition || !is_gimple_assign (definition))
    return true;
  tree_code code = gimple_assign_rhs_code (definition);
  tree first = gimple_assign_rhs1 (definition);
  if (code != BIT_IOR_EXPR)
    return (code != SSA_NAME && code != INTEGER_CST)
	   || may_share_p (first, depth - 1);
  tree added = gimple_assign_rhs2 (definition);
  if (TREE_CODE (added) == INTEGER_CST
      && TREE_INT_CST_LOW (added) & map_private)
    return may_share_p (added);
  return may_share_p (first, depth - 1) || may_share_p (added, depth - 1);
}

bool
maps_shared_memory_p (gcall *call, const std::string &name)
{
  const unsigned flags_index = 3;
  if ((name != "mmap" && name != "mmap64")
      || gimple_call_num_args (call) <= flags_index)
    return name == "shmat";
  return may_share_p (gimple_call_arg (call, flags_index));
}

/* What a stock callee could do with a buffer, judged by the call's looks.  */
class call_shape
{
public:
  explicit call_shape (gcall *call) : m_call (call)
  {
    for (unsigned i = gimple_call_num_args (call); i--;)
      {
	tree argument = gimple_call_arg (call, i);
	tree declared = parameter_type (call, i);
	if (function_pointer_type_p (declared ? declared
					      : TREE_TYPE (argument)))
	  m_first_callback = i;
	else if (size_type_p (declared ? declared : TREE_TYPE (argument))
		 || (tree_fits_uhwi_p (argument) && tree_to_uhwi (argument)
		     && INTEGRAL_TYPE_P (TREE_TYPE (argument))
		     && tree_to_uhwi (argument) % UNITS_PER_WORD == 0))
	  m_sized = true;
	else if (declared && POINTER_TYPE_P (declared)
		 && points_to_p (TREE_TYPE (declared), void_p))
	  m_has_list = true;
      }
  }

  /* Return the labels of the edge for an argument.  */
  unsigned
  for_argument (unsigned index) const
  {
    tree declared = parameter_type (m_call, index);
    tree pointee = declared ? TREE_TYPE (declared)
			    : type_at (gimple_call_arg (m_call, index));
    if (out_parameter_p (pointee))
      return passes_on;
    /* It is kept for the callback, unless that is called at once with a list
       of arguments, or it is a block with its size.  */
    if (index > m_first_callback && !m_has_list)
      {
	tree next = parameter_type (m_call, index + 1);
	return next && size_type_p (next) && untyped_word_p (next) ? copies
								   : 0;
      }
    if (TYPE_READONLY (pointee) && !m_sized)
      return CCFI_EDGE_COPIES;
    /* Allocators and sorts make up no pointers.  */
    if (TYPE_READONLY (pointee)
	|| (m_sized
	    && (m_first_callback != UINT_MAX
		|| points_to_p (gimple_call_return_type (m_call), void_p))))
      return copies;
    return m_sized ? passes_on : unsigned{ CCFI_EDGE_OFFERS };
  }

  unsigned
  for_result () const
  {
    if (gimple_call_flags (m_call) & ECF_MALLOC)
      return 0;
    return m_sized ? copies : unsigned{ CCFI_EDGE_OFFERS };
  }

private:
  gcall *m_call;
  unsigned m_first_callback = UINT_MAX;
  bool m_sized = false;
  bool m_has_list = false;
};

} // namespace

bool
sends_p (const std::string &name)
{
  for (const char *each :
       { "write", "pwrite", "pwrite64", "send", "sendto", "fwrite",
	 "fwrite_unlocked", "mq_send", "mq_timedsend", "msgsnd" })
    if (name == each)
      return true;
  return false;
}

bool
untyped_operand_p (tree type, tree signature)
{
  if (!points_to_p (type, byte_p))
    return points_to_p (type, void_p) || points_to_p (type, callback_type_p)
	   || points_to_p (type, out_parameter_p);
  for (tree list = TYPE_ARG_TYPES (signature); list; list = TREE_CHAIN (list))
    if (TREE_CODE (TREE_VALUE (list)) == INTEGER_TYPE
	&& !byte_p (TREE_VALUE (list)))
      return true;
  return false;
}

node
operand_node (tree fndecl, unsigned index)
{
  node operand
      = ccfi_node (CCFI_NODE_OPERAND, symbol_node (fndecl) * 257 + index);
  cgraph_node *callee = cgraph_node::get (fndecl);
  bool local = callee && callee->definition && !callee->forced_by_abi
	       && (!TREE_PUBLIC (fndecl) || DECL_COMDAT (fndecl)
		   || DECL_EXTERNAL (fndecl));
  return local ? unit_local (operand) : operand;
}

node
block_parameter_node (tree signature, unsigned index, tree declared)
{
  tree next = TYPE_ARG_TYPES (signature);
  for (unsigned i = 0; next && i <= index; i++)
    next = TREE_CHAIN (next);
  return declared && next && TYPE_READONLY (TREE_TYPE (declared))
		 && size_type_p (TREE_VALUE (next))
	     ? ccfi_node (CCFI_NODE_OPERAND,
			  function_type_hash (signature) << 8 | index)
	     : 0;
}

node
mover_of (tree holder, tree type)
{
  if (TREE_CODE (holder) != FIELD_DECL)
    return 0;
  std::string name = holder_name (holder);
  if (name == "iovec.iov_base" || name == "aiocb.aio_buf")
    return ccfi_place_node (CCFI_PLACE_KERNEL);
  if (startswith (name.c_str (), "obstack.")
      || startswith (name.c_str (), ".omp_data_t")
      || (startswith (name.c_str (), ".omp_")
	  && variably_modified_type_p (type, NULL_TREE)))
    return ccfi_place_node (CCFI_PLACE_BASE_SYSTEM);
  bool storage
      = points_to_p (TREE_TYPE (holder), byte_p)
	|| (points_to_p (TREE_TYPE (holder), void_p) && lang_GNU_CXX ()
	    && installed_p (current_function_decl));
  return storage && installed_p (holder) && !standard_p (holder)
	     ? ccfi_place_node (CCFI_PLACE_WRITERS)
	     : 0;
}

std::map<node, unsigned>
ends_of_operand (gcall *call, tree declared, unsigned index)
{
  tree callee = gimple_call_fndecl (call);
  std::string name = library_name (callee);
  if (sends_p (name))
    return { { ccfi_place_node (CCFI_PLACE_KERNEL), copies } };
  if (name == "dlsym" || name == "dlvsym")
    return { { ccfi_place_node (CCFI_PLACE_LOOKED_UP),
	       index == result_index ? passes_on : 0 } };
  if (maps_shared_memory_p (call, name))
    return { { ccfi_place_node (CCFI_PLACE_SHARED_MEMORY), copies } };
  if (callee && imported_p (callee) && standard_p (callee) && declared
      && points_to_p (declared, byte_p))
    return { { ccfi_place_node (CCFI_PLACE_BASE_SYSTEM), copies } };

  std::map<node, unsigned> ends;
  if (!callee)
    {
      if (index == 1 && gimple_call_num_args (call) >= 3
	  && INTEGRAL_TYPE_P (TREE_TYPE (gimple_call_arg (call, 0))))
	ends[indirect_senders] = copies;
      ends[block_parameter_node (gimple_call_fntype (call), index, declared)]
	  |= copies;
    }
  else if (declared && !fndecl_built_in_p (callee))
    ends[operand_node (callee, index)] = passes_on;
  call_shape shape (call);
  for (node stock_code : callees_of (call))
    ends[stock_code] |= index == result_index ? shape.for_result ()
					      : shape.for_argument (index);
  return ends;
}

} // namespace ccfi
