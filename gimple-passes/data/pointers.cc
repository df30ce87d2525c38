/* Following pointers to protected data through one function.

     before:  p = path + n;    after:  p = path + n;
	      *p += 1;                 check_bytes (path, ..., p, 1);
				       *p += 1;
				       sign_bytes (path, ..., p, 1);

   Each mark names the object as well as the pointer, so what runs out of the
   object is not signed.  A pointer that leaves by memory, or writes as another
   type, gets a warning.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/data/data.h"

#include "gimple-passes/data/requests.h"
#include "gimple-passes/evidence/operands.h"

namespace ccfi
{
namespace
{

void
warn_of_loss (location_t location, const data_object &object)
{
  static std::set<std::pair<location_t, std::string>> told;
  if (told.insert ({ LOCATION_LOCUS (location), object.name () }).second)
    warn_of_gap (
	location,
	"cannot follow this pointer to the protected data of "
	    + quoted (object.name ()),
	"what is read through it is not checked, and what is written is "
	"reported as corrupt; pass or copy the object as its own type, which "
	"for an array includes its length");
}

/* Return the MEM_REF that REFERENCE is a part of, or null.  */
tree
indirection_in (tree reference)
{
  while (handled_component_p (reference))
    reference = TREE_OPERAND (reference, 0);
  return TREE_CODE (reference) == MEM_REF ? reference : NULL_TREE;
}

/* Call VISIT with each operand of STMT that is memory behind a pointer, and
   whether it is stored to.  */
template <typename Visitor>
void
for_each_indirection (gimple *stmt, Visitor visit)
{
  if (!gimple_vuse (stmt) || is_a<gasm *> (stmt))
    return;
  for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
    if (tree operand = gimple_op (stmt, i);
	operand && indirection_in (operand))
      visit (operand, operand == gimple_get_lhs (stmt));
}

/* Whether STMT stores POINTER for the kernel to use as bytes.  */
bool
stores_buffer_p (gimple *stmt, tree pointer)
{
  tree holder = gimple_assign_single_p (stmt) && gimple_store_p (stmt)
			&& gimple_assign_rhs1 (stmt) == pointer
		    ? context_of (gimple_assign_lhs (stmt)).holder
		    : NULL_TREE;
  return holder
	 && mover_of (holder, TREE_TYPE (pointer))
		== ccfi_place_node (CCFI_PLACE_KERNEL);
}

/* If STMT puts POINTER in a transparent union, as for a struct sockaddr *,
   mark the call that is given that.  Return whether it was followed.  */
bool
mark_wrapped_argument (gimple *stmt, tree pointer, const data_object &object)
{
  tree wrapper
      = gimple_assign_single_p (stmt) && gimple_assign_rhs1 (stmt) == pointer
	    ? get_base_address (gimple_assign_lhs (stmt))
	    : NULL_TREE;
  if (!wrapper || TREE_CODE (TREE_TYPE (wrapper)) != UNION_TYPE
      || !TYPE_TRANSPARENT_AGGR (TREE_TYPE (wrapper)))
    return false;
  for (gimple_stmt_iterator at = gsi_for_stmt (stmt); !gsi_end_p (at);
       gsi_next (&at))
    if (auto *call = dyn_cast<gcall *> (gsi_stmt (at)))
      for (unsigned i = 0; i < gimple_call_num_args (call); i++)
	if (gimple_call_arg (call, i) == wrapper)
	  return mark_data_argument (call, i, pointer, object);
  return false;
}

/* The uses of one object's address.  If its type shows that it is protected,
   those that have cast it to another.  */
class trail
{
public:
  trail (gimple *origin, tree address, data_object object)
      : m_origin (origin), m_address (address), m_object (std::move (object))
  {
  }

  /* All trails are found before any is marked, which adds uses.  */
  void find ();
  void mark ();

private:
  struct step
  {
    gimple *stmt;
    tree pointer;
    /* A callee has returned it, so it may lead anywhere.  */
    bool doubtful;
    tree made = NULL_TREE;
  };

  tree pointer_made_by (const step &use) const;
  bool mark_access (gimple *stmt, tree reference, bool store) const;
  bool mark_step (const step &use) const;

  gimple *m_origin;
  tree m_address;
  data_object m_object;
  std::vector<step> m_steps;
  std::set<tree> m_reached;
};

bool
loop_header_p (basic_block bb)
{
  for (edge path : bb->preds)
    if (dominated_by_p (CDI_DOMINATORS, path->src, bb))
      return true;
  return false;
}

/* Return the pointer into the object that USE makes, or null.  */
tree
trail::pointer_made_by (const step &use) const
{
  tree result = gimple_get_lhs (use.stmt);
  if (auto *choice = dyn_cast<gphi *> (use.stmt))
    {
      /* The marks after it must be able to name the object.  */
      bool known = is_gimple_min_invariant (m_address)
		   || (gimple_bb (choice) != gimple_bb (m_origin)
		       && dominated_by_p (CDI_DOMINATORS, gimple_bb (choice),
					  gimple_bb (m_origin)));
      /* With no end to the object, another pointer would be taken for its own.
       */
      return known
		     && (m_object.bounded_p ()
			 || loop_header_p (gimple_bb (choice)))
		 ? gimple_phi_result (choice)
		 : NULL_TREE;
    }
  if (!result || TREE_CODE (result) != SSA_NAME
      || !POINTER_TYPE_P (TREE_TYPE (result)))
    return NULL_TREE;
  if (m_object.self_evident_p () && AGGREGATE_TYPE_P (type_at (result)))
    return NULL_TREE;
  if (auto *call = dyn_cast<gcall *> (use.stmt))
    return !(gimple_call_flags (call) & ECF_MALLOC)
		   && (m_object.bounded_p ()
		       || returns_into_argument_p (call, use.pointer))
		   && (VOID_TYPE_P (element_at (result))
		       || !RECORD_OR_UNION_TYPE_P (element_at (result))
		       || completed (element_at (result))
			      == completed (m_object.element_type ()))
	       ? result
	       : NULL_TREE;
  return is_gimple_assign (use.stmt) && !gimple_assign_load_p (use.stmt)
	     ? result
	     : NULL_TREE;
}

void
trail::find ()
{
  m_steps = { { m_origin, m_address, false } };
  for (size_t i = 0; i < m_steps.size (); i++)
    {
      step use = m_steps[i];
      tree made = m_steps[i].made = pointer_made_by (use);
      if (!made || !m_reached.insert (made).second)
	continue;
      auto *call = dyn_cast<gcall *> (use.stmt);
      bool doubtful
	  = use.doubtful
	    || (call && !returns_into_argument_p (call, use.pointer));
      imm_use_iterator uses;
      gimple *user;
      FOR_EACH_IMM_USE_STMT (user, uses, made)
	if (!is_gimple_debug (user) && !gimple_clobber_p (user)
	    && routine_called_by (user) == routine::none)
	  m_steps.push_back ({ user, made, doubtful });
    }
}

/* Whether an object of the type WHOLE is a PART, or has one.  */
bool
has_part_p (tree whole, tree part)
{
  whole = strip_array_types (whole);
  if (completed (whole) == completed (part))
    return true;
  if (!RECORD_OR_UNION_TYPE_P (whole))
    return !AGGREGATE_TYPE_P (part) && types_compatible_p (whole, part);
  /* Any object can be written as bytes.  */
  return int_size_in_bytes (part) > 1
	 && any_field_p (whole, [part] (tree field) {
	      return has_part_p (TREE_TYPE (field), part);
	    });
}

/* Whether a store to REFERENCE writes OBJECT as what it is.  To write it as
   anything else is how an overflow looks.  */
bool
typed_store_p (tree reference, tree object)
{
  tree seen = TREE_TYPE (indirection_in (reference));
  if (TREE_THIS_VOLATILE (reference) && !TREE_THIS_VOLATILE (object))
    return false;
  return folded_call_p (indirection_in (reference))
	 || has_part_p (TREE_TYPE (object), strip_array_types (seen));
}

bool
trail::mark_access (gimple *stmt, tree reference, bool store) const
{
  tree inner = indirection_in (reference);
  if (m_object.self_evident_p () && !folded_call_p (inner))
    {
      /* It has its type back, or may be meant for a field that is not
	 protected.  */
      if (AGGREGATE_TYPE_P (TREE_TYPE (inner)) || !m_object.whole_p ())
	return true;
      if (store)
	return false;
    }
  else if (store && !typed_store_p (reference, m_object.reference ()))
    return false;
  mark_range_access (stmt, reference, store, m_object);
  return true;
}

/* Return whether USE could be followed.  */
bool
trail::mark_step (const step &use) const
{
  bool followed = true;
  for_each_indirection (use.stmt, [&] (tree reference, bool store) {
    if (TREE_OPERAND (indirection_in (reference), 0) == use.pointer)
      followed &= mark_access (use.stmt, reference, store);
  });
  if (auto *call = dyn_cast<gcall *> (use.stmt))
    {
      for (unsigned i = 0; i < gimple_call_num_args (call); i++)
	if (gimple_call_arg (call, i) == use.pointer)
	  followed &= mark_data_argument (call, i, use.pointer, m_object);
      return followed;
    }
  if (mark_wrapped_argument (use.stmt, use.pointer, m_object))
    return followed;
  /* Whoever gets such a pointer is taken to know its type.  */
  if (m_object.self_evident_p ())
    return followed && !stores_buffer_p (use.stmt, use.pointer);
  if (!is_gimple_assign (use.stmt))
    return is_a<gcond *> (use.stmt) || use.made;
  tree_code code = gimple_assign_rhs_code (use.stmt);
  if (gimple_vuse (use.stmt))
    return followed && gimple_assign_rhs1 (use.stmt) != use.pointer;
  return use.made || code == POINTER_DIFF_EXPR
	 || TREE_CODE_CLASS (code) == tcc_comparison;
}

void
trail::mark ()
{
  builder code (m_origin);
  m_object.locate (code);
  if (!is_a<gphi *> (m_origin))
    code.insert_before (first_hook_of (m_origin));
  for (const step &use : m_steps)
    if (!mark_step (use) && !use.doubtful)
      {
	location_t location = gimple_location (use.stmt);
	if (auto *choice = dyn_cast<gphi *> (use.stmt))
	  location = gimple_phi_arg_location (choice, 0);
	if (LOCATION_LOCUS (location) == UNKNOWN_LOCATION)
	  location = gimple_location (m_origin);
	warn_of_loss (location, m_object);
      }
}

/* Return the address that VALUE is a constant offset from, or null.  */
tree
base_of_offset (tree value)
{
  tree object
      = TREE_CODE (value) == ADDR_EXPR ? TREE_OPERAND (value, 0) : value;
  return object != value && TREE_CODE (object) == MEM_REF
		 && TREE_CODE (TREE_OPERAND (object, 0)) == ADDR_EXPR
	     ? TREE_OPERAND (object, 0)
	     : NULL_TREE;
}

/* Return the object that VALUE points into, if only its name protects that. */
std::optional<data_object>
named_object (tree value)
{
  if (!value || TREE_CODE (value) != ADDR_EXPR)
    return std::nullopt;
  auto object = data_object::around (
      base_of_offset (value) ? base_of_offset (value) : value);
  return object && !object->self_evident_p () ? object : std::nullopt;
}

/* Return the object that POINTER leads to, if its type has protected data.  */
std::optional<data_object>
typed_object (tree pointer)
{
  if (!POINTER_TYPE_P (TREE_TYPE (pointer))
      || named_object (origin_of (pointer)))
    return std::nullopt;
  tree origin = origin_of (pointer);
  origin = base_of_offset (origin) ? base_of_offset (origin) : origin;
  if (TREE_CODE (origin) == ADDR_EXPR && declares_data_p (element_at (origin)))
    return data_object::around (origin);
  auto object = data_object::behind (pointer, element_at (pointer));
  return object ? object : data_object::behind (pointer, element_at (origin));
}

/* REFERENCE, in STMT, is what GCC has made of a cast or of a short memcpy.  It
   may have folded the field into an offset.  */
void
mark_retyped_access (gimple *stmt, tree reference, bool store)
{
  tree inner = indirection_in (reference);
  tree pointer = TREE_OPERAND (inner, 0);
  if (!folded_call_p (inner) && has_data_p (inner))
    return;
  auto object = TREE_CODE (pointer) == ADDR_EXPR
		    ? data_object::around (pointer)
		    : typed_object (pointer);
  if (!object
      || !object->overlaps_p (int_cst_value (TREE_OPERAND (inner, 1)),
			      int_size_in_bytes (TREE_TYPE (inner))))
    return;
  /* GCC clears padding by the type of the whole.  */
  bool own = completed (element_at (TREE_OPERAND (inner, 1)))
	     == completed (object->element_type ());
  if (folded_call_p (inner) || !store
      || (own && !TREE_THIS_VOLATILE (reference))
      || (!object->self_evident_p ()
	  && typed_store_p (reference, object->reference ())))
    mark_range_access (stmt, reference, store, *object);
  else
    warn_of_loss (gimple_location (stmt), *object);
}

void
mark_typed_pointers (gimple *stmt)
{
  for_each_indirection (stmt, [stmt] (tree reference, bool store) {
    mark_retyped_access (stmt, reference, store);
  });
  auto *call = dyn_cast<gcall *> (stmt);
  for (unsigned i = 0; call && i < gimple_call_num_args (call); i++)
    if (auto object = typed_object (gimple_call_arg (call, i));
	object
	&& !mark_data_argument (call, i, gimple_call_arg (call, i), *object))
      warn_of_loss (gimple_location (stmt), *object);
  if (!gimple_assign_single_p (stmt) || !gimple_store_p (stmt))
    return;
  tree stored = gimple_assign_rhs1 (stmt);
  if (auto object = typed_object (stored);
      object && !mark_wrapped_argument (stmt, stored, *object)
      && stores_buffer_p (stmt, stored))
    warn_of_loss (gimple_location (stmt), *object);
}

/* An empty asm is only a barrier.  */
void
warn_of_outputs (gasm *stmt)
{
  for (unsigned i = 0;
       *gimple_asm_string (stmt) && i < gimple_asm_noutputs (stmt); i++)
    if (auto object
	= data_object::at (TREE_VALUE (gimple_asm_output_op (stmt, i))))
      warn_of_gap (gimple_location (stmt),
		   "cannot sign what this asm writes to "
		       + quoted (object->name ()),
		   "let it write another variable, and assign that");
}

/* Return the object whose pointer STMT casts to one to bytes or numbers.  */
std::optional<data_object>
viewed_object (gimple *stmt)
{
  if (!is_gimple_assign (stmt) || gimple_vuse (stmt))
    return std::nullopt;
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  tree from = gimple_assign_rhs1 (stmt);
  bool moved = gimple_assign_rhs_code (stmt) == POINTER_PLUS_EXPR;
  if (!POINTER_TYPE_P (type) || AGGREGATE_TYPE_P (TREE_TYPE (type))
      || (VOID_TYPE_P (TREE_TYPE (type)) && !moved)
      || (TREE_CODE (from) == ADDR_EXPR && !base_of_offset (from)
	  && !declares_data_p (element_at (from))))
    return std::nullopt;
  return typed_object (from);
}

} // namespace

void
mark_data_pointers (const std::vector<gimple *> &statements)
{
  std::vector<trail> trails;
  auto start = [&trails] (gimple *stmt, tree value) {
    if (value && TREE_CODE (value) == TREE_LIST)
      value = TREE_VALUE (value);
    if (auto object = named_object (value))
      trails.emplace_back (stmt, value, *object);
  };
  for (gimple *stmt : statements)
    {
      for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
	start (stmt, gimple_op (stmt, i));
      if (auto object = viewed_object (stmt))
	trails.emplace_back (stmt, gimple_assign_rhs1 (stmt), *object);
    }
  basic_block bb;
  FOR_EACH_BB_FN (bb, cfun)
    for (gphi_iterator at = gsi_start_phis (bb); !gsi_end_p (at);
	 gsi_next (&at))
      for (unsigned i = 0; i < gimple_phi_num_args (at.phi ()); i++)
	start (at.phi (), gimple_phi_arg_def (at.phi (), i));

  if (!trails.empty ())
    calculate_dominance_info (CDI_DOMINATORS);
  for (trail &each : trails)
    each.find ();
  for (trail &each : trails)
    each.mark ();
  for (gimple *stmt : statements)
    if (auto *text = dyn_cast<gasm *> (stmt))
      warn_of_outputs (text);
    else
      mark_typed_pointers (stmt);
}

void
warn_of_stored_address (tree value, location_t location)
{
  if (TREE_CODE (value) == POINTER_PLUS_EXPR)
    value = tree_strip_nop_conversions (TREE_OPERAND (value, 0));
  if (auto object = named_object (value))
    warn_of_loss (location, *object);
}

} // namespace ccfi
