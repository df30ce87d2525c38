/* Removing the marks that write tags which no check can read.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/optimize/dead-marks.h"

#include "gimple-passes/mark/builder.h"
#include "gimple-passes/optimize/private-blocks.h"
#include "gimple-passes/optimize/superseded.h"

namespace ccfi
{
namespace
{

const int NONE = -1;

/* Which arguments of a mark are the memory whose tags it writes and reads.  */
struct tag_effects
{
  int writes;
  int reads;
};

tag_effects
effects_of (const gimple *stmt)
{
  switch (routine_called_by (stmt))
    {
    case routine::load_function:
    case routine::load_method:
    case routine::load_vptr:
    case routine::load_ops:
    case routine::load_data:
    case routine::check_bytes:
    case routine::require_handler:
    case routine::require_vptr:
      return { NONE, 0 };
    case routine::store:
    case routine::store_method:
    case routine::store_data:
    case routine::sign_bytes:
    case routine::import_object:
    case routine::loosen:
    case routine::drop:
    case routine::zeroed:
      return { 0, NONE };
    case routine::move:
    case routine::move_object:
    case routine::copy:
      return { 0, 1 };
    default:
      return { NONE, NONE };
    }
}

/* Return the local variable that argument INDEX of MARK points into.  */
tree
local_at (const gimple *mark, int index)
{
  if (index == NONE || TREE_CODE (gimple_call_arg (mark, index)) != ADDR_EXPR)
    return NULL_TREE;
  tree base
      = get_base_address (TREE_OPERAND (gimple_call_arg (mark, index), 0));
  /* A result that is constructed in place lives on in the caller.  */
  bool local = base && auto_var_in_fn_p (base, current_function_decl)
	       && (VAR_P (base) || !TREE_ADDRESSABLE (TREE_TYPE (base)));
  return local ? base : NULL_TREE;
}

/* The locals whose tags something may read, and may write.  */
class tag_users
{
public:
  explicit tag_users (function *fn);

  hash_set<tree> read;
  hash_set<tree> written;

private:
  void note_statement (gimple *stmt);
  static bool note_escape (gimple *, tree object, tree, void *self);
};

bool
tag_users::note_escape (gimple *, tree object, tree, void *self)
{
  if (tree base = get_base_address (object))
    {
      static_cast<tag_users *> (self)->read.add (base);
      static_cast<tag_users *> (self)->written.add (base);
    }
  return false;
}

void
tag_users::note_statement (gimple *stmt)
{
  tag_effects effects = effects_of (stmt);
  if (effects.reads == NONE && effects.writes == NONE)
    {
      walk_stmt_load_store_addr_ops (stmt, this, nullptr, nullptr,
				     note_escape);
      /* The callee constructs such a result in place.  */
      tree result = is_gimple_call (stmt) ? gimple_call_lhs (stmt) : NULL_TREE;
      if (result && TREE_ADDRESSABLE (TREE_TYPE (result)))
	note_escape (stmt, result, result, this);
      return;
    }
  if (tree local = local_at (stmt, effects.reads))
    read.add (local);
  if (tree local = local_at (stmt, effects.writes))
    written.add (local);
}

tag_users::tag_users (function *fn)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    {
      for (gphi_iterator at = gsi_start_phis (bb); !gsi_end_p (at);
	   gsi_next (&at))
	note_statement (at.phi ());
      for (gimple_stmt_iterator at = gsi_start_nondebug_bb (bb);
	   !gsi_end_p (at); gsi_next_nondebug (&at))
	note_statement (gsi_stmt (at));
    }
}

bool
dead_p (gimple *mark, tag_users &users)
{
  tag_effects effects = effects_of (mark);
  tree target = local_at (mark, effects.writes);
  if (target && !users.read.contains (target))
    return true;

  /* Bytes from a variable that never has a tag bring none along.  */
  tree source = local_at (mark, effects.reads);
  return routine_called_by (mark) == routine::copy && source
	 && !users.written.contains (source);
}

/* Whether MARK does nothing with its first argument but to write tags.  */
bool
only_writes_tags_p (const gimple *mark)
{
  return effects_of (mark).writes == 0
	 && routine_called_by (mark) != routine::import_object;
}

} // namespace

std::vector<gimple *>
marks_of (function *fn)
{
  std::vector<gimple *> marks;
  for_each_statement (fn, [&marks] (gimple *stmt) {
    if (routine_called_by (stmt) != routine::none)
      marks.push_back (stmt);
  });
  return marks;
}

void
remove_mark (gimple *mark)
{
  if (dump_file)
    {
      fputs ("removed: ", dump_file);
      print_gimple_stmt (dump_file, mark, 0);
    }
  gimple_stmt_iterator position = gsi_for_stmt (mark);
  unlink_stmt_vdef (mark);
  gsi_remove (&position, true);
  release_defs (mark);
}

void
replace_by_value (gimple *mark, tree value)
{
  tree lhs = gimple_call_lhs (mark);
  if (lhs)
    {
      bool same
	  = useless_type_conversion_p (TREE_TYPE (lhs), TREE_TYPE (value));
      gimple *copy = same ? gimple_build_assign (lhs, value)
			  : gimple_build_assign (lhs, NOP_EXPR, value);
      gimple_set_location (copy, gimple_location (mark));
      gimple_call_set_lhs (mark, NULL_TREE);
      gimple_stmt_iterator position = gsi_for_stmt (mark);
      gsi_insert_before (&position, copy, GSI_SAME_STMT);
    }
  remove_mark (mark);
}

void
remove_dead_marks (function *fn)
{
  /* Each removal of a copy may leave its source unread in turn.  */
  const int most_rounds = 8;
  for (int round = 0; round < most_rounds; round++)
    {
      bool changed = false;
      auto remove = [&changed] (const std::vector<gimple *> &statements) {
	for (gimple *stmt : statements)
	  remove_mark (stmt);
	changed |= !statements.empty ();
      };
      remove (marks_in_private_blocks (fn, only_writes_tags_p));
      tag_users users (fn);
      for (gimple *mark : marks_of (fn))
	remove (dead_p (mark, users) ? std::vector{ mark }
				     : superseded_statements (mark));
      if (!changed)
	break;
    }
}

} // namespace ccfi
