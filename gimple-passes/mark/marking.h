/* The parts of the pass that marks loads and stores.  Each looks at one
   statement of the program, and leaves alone what is not its kind.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_MARKING_H
#define CCFI_MARKING_H

#include "gimple-passes/mark/builder.h"
#include "plugin/policy.h"

namespace ccfi
{

/* Whether the current function checks the pointers of PROTECTION.  */
inline bool
checks_p (ccfi_protection protection)
{
  return protections_of (current_function_decl) & protection;
}

/* Whether it does so by their tags.  */
inline bool
checks_tags_p (ccfi_protection protection)
{
  return checks_p (protection) && !fast_p (current_function_decl);
}

/* As checks_p, for STMT, which may have been inlined by now.  */
inline bool
checks_p (ccfi_protection protection, const gimple *stmt)
{
  return protections_at (gimple_location (stmt)) & protection;
}

/* Keep GCC from merging the exempt ones of STATEMENTS with ones that check. */
void set_exempt_uses_apart (const std::vector<gimple *> &statements);

/* Check what STMT loads from SLOT.  CHECK gets a builder, the slot's address,
   the raw value and STMT's old result, which it must define again.  */
template <typename Check>
void
add_load_check (gassign *stmt, tree slot, Check check)
{
  builder code (stmt);
  tree address = code.address_of (slot);
  code.insert_before (stmt);
  tree result = gimple_assign_lhs (stmt);
  tree raw = make_ssa_name (TREE_TYPE (result));
  gimple_assign_set_lhs (stmt, raw);
  update_stmt (stmt);
  check (code, address, raw, result);
  code.insert_after (stmt);
}

/* Each of these returns whether STMT was its kind.  */
bool mark_function_pointer (gassign *stmt);
bool mark_method_pointer (gassign *stmt);
bool mark_vptr (gassign *stmt);

/* Such a pointer may be protected data as well.  */
void mark_ops_pointer (gassign *stmt);

/* Whether MARK, which checks one, may yield a stub.  */
bool leaving_p (const gimple *mark);

/* If STMT has the C++ library use a vtable pointer for it, check that.  */
void mark_delegated_use (gcall *stmt);

/* STATEMENTS are those of a function.  If it is a destructor, drop the tags
   of the vtable pointers in its object before it returns.  */
void mark_destructor (const std::vector<gimple *> &statements);

/* Mark the slots loose whose type STMT drops.  */
void mark_type_drops (gimple *stmt);

/* Whether it does so to the callback that its argument INDEX points at.  */
bool loosens_argument_p (gcall *stmt, unsigned index);

/* Have the thread-locals that STMT names signed before it.  */
void mark_thread_locals (gimple *stmt);

/* Replace the checks that have become needless, and delete the marks that no
   check can see.  Return TODO flags.  */
unsigned cancel_marks (function *fn);

/* Whether a pointer of POINTER_TYPE to an object of SLOT_TYPE has dropped the
   type of its slots.  If so, set *STICKINESS for their loose tags.  */
bool drops_type_p (tree pointer_type, tree slot_type, uint32_t *stickiness);

/* Whether REFERENCE is a callback that is itself a member of a union.  */
bool union_callback_p (tree reference);

} // namespace ccfi

#endif
