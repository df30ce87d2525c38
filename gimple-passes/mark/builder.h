/* Building marks: the calls to libccfi that stand beside the program's own
   loads and stores.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_BUILDER_H
#define CCFI_BUILDER_H

#include "gimple-passes/mark/layout.h"
#include "plugin/routines.h"

namespace ccfi
{

/* Call VISIT with each statement of FN, apart from PHIs.  */
template <typename Visitor>
void
for_each_statement (function *fn, Visitor visit)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    for (gimple_stmt_iterator at = gsi_start_bb (bb); !gsi_end_p (at);
	 gsi_next (&at))
      visit (gsi_stmt (at));
}

/* Collects statements, for one of the insert methods to place.  */
class builder
{
public:
  explicit builder (location_t location) : m_location (location)
  {
  }
  explicit builder (const gimple *stmt) : builder (gimple_location (stmt))
  {
  }

  location_t
  location () const
  {
    return m_location;
  }

  /* Return the address OFFSET bytes into REFERENCE.  */
  tree address_of (tree reference, HOST_WIDE_INT offset = 0);

  /* Return POINTER advanced by OFFSET bytes.  */
  tree advance (tree pointer, HOST_WIDE_INT offset);

  /* Return EXPRESSION as a GIMPLE value.  */
  tree value_of (tree expression);

  void add (gimple *stmt);
  tree load (tree reference);

  /* Return VALUE in a name of its own, unless it is a constant.  */
  tree copy_of (tree value);
  void assign (tree target, tree source);

  /* Call WHICH, with the result in LHS if that is not null.  */
  gcall *call (routine which, std::initializer_list<tree> arguments,
	       tree lhs = NULL_TREE);

  /* Call WHICH, and return its result as a value of TYPE.  */
  tree call_for (tree type, routine which,
		 std::initializer_list<tree> arguments);

  /* Return VALUE after the loose check for the type whose hash is TYPE.  */
  tree check_loosely (tree value, uint32_t type);

  /* Return VALUE as the program must see it, should it be a stub.  */
  tree reveal (tree value);

  /* Mark the callbacks and ops pointers in the layout SLOTS at ADDRESS loose.
   */
  void loosen (tree address, const layout &slots, uint32_t stickiness = 0);

  /* What may trap there is caught where STMT's exceptions are.  */
  void insert_before (gimple *stmt);
  void insert_on (edge path);

  /* Insert before STORE.  A mark may touch the slots, and cannot throw.  So if
     the store is meant to fault and be caught, first try its memory.  */
  void insert_at_store (gassign *store);

  /* If STMT ends its block, insert on the way on from it.  */
  void insert_after (gimple *stmt);

  /* For a body that has no blocks yet.  */
  gimple_seq
  take ()
  {
    gimple_seq taken = m_statements;
    m_statements = nullptr;
    return taken;
  }

private:
  location_t m_location;
  gimple_seq m_statements = nullptr;
};

/* Return an asm with that TEXT, which gets INPUT in a register, and may go to
   LABEL.  Either may be null.  */
gasm *volatile_asm (const char *text, tree input,
		    const std::vector<const char *> &clobbered = {},
		    tree label = NULL_TREE);

tree access_argument (uint32_t access);
tree name_argument (const std::string &name);
tree size_argument (HOST_WIDE_INT size);
tree layout_argument (const std::vector<ccfi_run> &runs,
		      const std::string &name);

/* Return a reference to the word of TYPE that lies OFFSET bytes into OBJECT.
   It may alias anything.  */
tree word_in (builder &code, tree object, HOST_WIDE_INT offset, tree type);

/* Return a type that holds a pointer to any function.  */
tree any_function_type ();

/* An address as the pointer or variable that it derives from, and an offset.
   The base is null if the offset is no constant.  */
struct split_address
{
  explicit split_address (tree address);

  bool
  operator== (const split_address &other) const
  {
    return base && base == other.base && offset == other.offset;
  }

  tree base = NULL_TREE;
  HOST_WIDE_INT offset = 0;
};

/* Return the type of what ADDRESS points at, and that of its elements.  */
tree type_at (tree address);
tree element_at (tree address);

bool string_literal_p (tree address);

/* Return the type that CALL's callee gives its argument INDEX, or null.  */
tree parameter_type (const gcall *call, unsigned index);

/* Return which of CALL's arguments its callee takes as function pointers.  */
std::vector<unsigned> callback_arguments (const gcall *call);

/* Whether STMT asks only if a pointer is null, or another small number.  */
bool null_test_p (const gimple *stmt);

/* Return VALUE with copies and casts between pointers looked through.  */
tree origin_of (tree value);

/* Return the name under which the function FNDECL links, if it is public, or
   an empty string.  */
std::string library_name (tree fndecl);

/* For GCC's walks over a statement's operands.  */
inline bool
names_variable_p (gimple *, tree base, tree, void *variable)
{
  return get_base_address (base) == variable;
}

} // namespace ccfi

#endif
