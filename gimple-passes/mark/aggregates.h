/* Marks for whole objects that hold slots.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_AGGREGATES_H
#define CCFI_AGGREGATES_H

#include "gimple-passes/mark/builder.h"

namespace ccfi
{

/* If STMT assigns such an object, carry its tags along.  */
void mark_aggregate_copy (gassign *stmt);

/* TO is a copy of FROM that is about to leave by value.  Replace each pointer
   in it that is not valid in FROM.  */
void export_object (builder &code, tree to, tree from);

/* OBJECT was exported in place.  Give its pointers their values back.  */
void restore_object (builder &code, tree object);

/* OBJECT has just arrived with no tags.  Sign its pointers.  */
void import_object (builder &code, tree object);

/* The objects that the current function passes and receives by value.  They
   travel in registers, or to addresses that GIMPLE cannot name, so the sender
   exports each and the receiver imports it.  */
class by_value_traffic
{
public:
  /* STATEMENTS are the function's, with no marks yet.  */
  explicit by_value_traffic (const std::vector<gimple *> &statements);

  void mark_parameters () const;
  void mark_call (gcall *stmt) const;
  void mark_return (greturn *stmt) const;

  /* Whether STMT stores a callback in a result whose receiver will import it.
   */
  bool exports_callback_p (gimple *stmt) const;

  /* Return whether STMT fills in a result that needs no tags.  */
  bool mark_outgoing_store (gassign *stmt) const;

private:
  bool outgoing_p (tree reference) const;
  bool lendable_p (gcall *stmt, unsigned index) const;

  /* The variables that are passed by value, and that only their names reach.
   */
  std::set<tree> m_private;

  /* The variable that is returned, if it is only written, and only on the way
     out.  Leaving it untagged keeps a tail call a tail call.  */
  tree m_outgoing = NULL_TREE;

  /* A thunk hands on what was exported already, and must not copy it.  */
  bool m_thunk = false;
};

} // namespace ccfi

#endif
