/* An object with protected data, and the marks for ranges of its bytes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_DATA_OBJECTS_H
#define CCFI_DATA_OBJECTS_H

#include "gimple-passes/mark/builder.h"

namespace ccfi
{

/* Whether REFERENCE is protected data, or has some.  */
bool has_data_p (tree reference);

/* Whether REFERENCE is what GCC has made of a call to memcpy or memset.  */
bool folded_call_p (tree reference);

/* Return the runs of SLOTS that are such data.  */
std::vector<ccfi_run> data_runs (const layout &slots);

/* Whether a copy between these addresses moves whole objects of one type with
   such data, whose tags can then go along.  */
bool carries_data_p (tree to, tree from);

/* Return 1 as CODE computes it, or 0 if an index in REFERENCE is beyond its
   array.  A store there must not make a neighbour valid.  */
tree within_bounds (builder &code, tree reference);

/* Return SIZE times that.  */
tree size_within_bounds (builder &code, tree reference, tree size);

/* Some of an object's bytes.  */
struct byte_range
{
  tree start = NULL_TREE;  /* Or the object's own.  */
  tree length = NULL_TREE; /* Or its size.  */
  uint32_t flags = 0;	   /* Of enum ccfi_range_flag.  */
};

class data_object
{
public:
  /* These return nothing for an object with no protected data.  */
  static std::optional<data_object> at (tree reference);

  /* The ADDRESS of an element stands for its whole array.  */
  static std::optional<data_object> around (tree address);

  /* POINTER leads to a TYPE, which may be the first of several.  */
  static std::optional<data_object> behind (tree pointer, tree type);

  /* Let CODE work out where it is, for marks that come later.  By then the
     names in its reference may be dead, and one on an abnormal edge must stay
     so.  */
  void locate (builder &code);

  void check (builder &code, byte_range range = {}) const;
  void sign (builder &code, byte_range range = {}) const;

  /* Put each of its slots in that LIST of the graph of evidence.  */
  void list_in (ccfi_place list) const;

  /* Whether the same bytes of OTHER are slots.  */
  bool same_slots_p (const data_object &other) const;

  /* Whether an access to SIZE bytes at OFFSET touches a slot.  */
  bool overlaps_p (HOST_WIDE_INT offset, HOST_WIDE_INT size) const;

  /* Whether a pointer of its type is enough to know of its protection.  */
  bool
  self_evident_p () const
  {
    return !m_context.data || m_protected_type;
  }

  /* Whether all of it is protected, and not just some fields.  */
  bool
  whole_p () const
  {
    return m_context.data || m_protected_type;
  }

  /* Whether it is known where it ends, or the array that it starts.  */
  bool
  bounded_p () const
  {
    return m_bounded;
  }

  bool
  has_tail_p () const
  {
    return m_with_tail.size > 0;
  }

  /* That of its elements, if it is an array.  */
  tree
  element_type () const
  {
    return strip_array_types (TREE_TYPE (m_reference));
  }

  tree
  reference () const
  {
    return m_reference;
  }

  std::string name () const;

private:
  data_object (tree reference, bool bounded);
  static std::optional<data_object> make (tree reference, bool bounded);
  void mark (builder &code, routine which, byte_range range) const;

  tree m_reference;
  tree m_address = NULL_TREE;
  tree m_within_bounds = NULL_TREE;
  bool m_bounded;
  slot_context m_context;
  bool m_protected_type;
  layout m_slots;
  layout m_with_tail;
};

} // namespace ccfi

#endif
