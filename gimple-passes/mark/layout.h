/* Where the slots lie in an object of some type.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_LAYOUT_H
#define CCFI_LAYOUT_H

#include "gimple-passes/mark/slots.h"
#include "plugin/fields.h"

namespace ccfi
{

struct layout
{
  /* The slots that the type declares.  */
  std::vector<ccfi_run> typed;

  /* The words in unions and byte arrays, where any slot may be.  */
  std::vector<ccfi_run> storage;

  /* The bytes that those lie in.  */
  HOST_WIDE_INT storage_start = 0;
  HOST_WIDE_INT storage_end = 0;

  HOST_WIDE_INT size = 0;
  std::string name;

  /* Those of the slots, by the keys of their runs.  */
  std::map<uint32_t, std::string> slot_names;

  bool
  empty_p () const
  {
    return typed.empty () && storage_end == 0;
  }

  /* Return both kinds of run.  */
  std::vector<ccfi_run> all_runs () const;

  /* Return the access of the slot of DOMAIN that starts at OFFSET, or 0.  */
  uint32_t slot_at (HOST_WIDE_INT offset, ccfi_domain domain) const;
};

/* Return the layout of an object of TYPE that is reached in CONTEXT.  Its
   size is -1, and it has no runs, if no run could describe it.  */
layout layout_of (tree type, slot_context context = {});

/* Return that of the fixed fields of a RECORD of variable size, and of such a
   member at a fixed place.  */
layout layout_of_fixed_fields (tree record);

/* Return that of a TYPE which ends in an array of no stated length, with as
   many elements as a run can have.  For any other, its size is -1.  */
layout layout_with_tail (tree type, slot_context context);

/* Return the layout of the object that REFERENCE names.  */
layout layout_of_object (tree reference);

/* Return the access of the function pointer that starts OFFSET bytes into an
   object of TYPE, or 0 if none does.  */
uint32_t function_slot_at (tree type, HOST_WIDE_INT offset);

/* Whether a function pointer does, or an ops pointer.  */
bool pointer_slot_at_p (tree type, HOST_WIDE_INT offset);

/* Whether TYPE is an array of the kind that programs keep other objects in. */
bool buffer_p (tree type);

/* Whether MEMBER, of a union, is a structure whose callbacks no other member
   can write as mere words or bytes.  Copies of such a union carry tags in any
   case.  */
bool variant_p (tree member);

/* Whether an object of TYPE declares a slot, in a union or not.  */
bool declares_slots_p (tree type);

/* Likewise, apart from vtable pointers.  */
bool declares_callbacks_p (tree type);

/* Whether it has protected data, however it is reached.  */
bool declares_data_p (tree type);

/* Return the number of slots in RUNS.  */
size_t slot_count (const std::vector<ccfi_run> &runs);

} // namespace ccfi

#endif
