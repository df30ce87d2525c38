/* Which memory holds a pointer to protect, and how strictly to check it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_SLOTS_H
#define CCFI_SLOTS_H

#include "plugin/names.h"

namespace ccfi
{

/* Whether FIELD's place and size are known when it is compiled.  */
bool fixed_field_p (tree field);

/* Whether TYPE is that of an entry in a vtable.  Those are read-only.  */
bool vtable_entry_type_p (tree type);

/* Whether TYPE is any other pointer or reference to a function.  */
bool function_pointer_type_p (tree type);

/* Whether TYPE points to void (void), which programs use for any function.  */
bool generic_function_p (tree type);

/* Whether TYPE is the record that stands for a pointer to member function.  */
bool method_pointer_type_p (tree type);

inline bool
callback_type_p (tree type)
{
  return function_pointer_type_p (type) || method_pointer_type_p (type);
}

/* Return the main variant of TYPE.  With -flto, pointers lead to incomplete
   copies by now; return the original.  */
tree completed (tree type);

/* Whether TYPE could hold a function's address with its type dropped.  */
bool untyped_word_p (tree type);

/* How some memory was reached, which decides the class of its slots.  */
struct slot_context
{
  /* The innermost field or variable; null through a bare pointer.  */
  tree holder = NULL_TREE;
  bool loose = false;
  bool listed = false;	   /* It is loose since the ignorelist says so.  */
  bool ops_listed = false; /* Likewise for ops pointers alone.  */
  bool in_union = false;
  bool in_variable = false; /* No pointer has led here.  */
  bool data = false;	    /* It is protected data.  */
  bool bytewise = false;    /* Each byte of that is a slot.  */

  slot_context in_field (tree field) const;
  slot_context of_type (tree type) const;
};

slot_context context_of (tree reference);

/* Return the class that the declaration of HOLDER, or null, gives a slot.  */
ccfi_slot_class class_of (tree holder);

/* Return the access for a slot of the function or method pointer TYPE.  */
uint32_t callback_access (tree type, slot_context context);

/* Return the node by which the runtime knows such a slot in HOLDER.  */
uint32_t slot_key (tree holder, tree type);

/* Return the symbol of CLASS_TYPE's vtable, or an empty string.  */
std::string vtable_name (tree class_type);

/* Return the vtable pointer at the start of CLASS_TYPE, or null.  */
tree first_vptr_field (tree class_type);

/* Return the access for the vtable pointer FIELD of an object of CLASS_TYPE.
   Either may be null.  */
uint32_t vptr_access (tree field, tree class_type = NULL_TREE);

/* Return the access for an ops pointer of TYPE.  */
uint32_t ops_access (tree type, slot_context context);

/* Return the access for a scalar of TYPE if it is one slot of protected data,
   or 0.  */
uint32_t data_access (tree type, slot_context context);

/* Return that for one byte of such data.  */
uint32_t data_byte_access (slot_context context);

/* The handler in a struct sigaction is loose, but for the call that installs
   it.  It has this name under either of its two types.  */
const char handler_slot_name[] = "sigaction.sa_handler";

bool signal_handler_p (tree holder);

/* Return the field for that call to check, if ACTION is that type and is not
   exempt; else null.  */
tree bound_handler_of (tree action);

/* Whether DECL comes from a header that other packages use too.  */
bool installed_p (tree decl);

/* Whether REFERENCE is what GCC has made of a call to memcpy.  */
bool folded_copy_p (tree reference);

/* Whether REFERENCE has an ordinary address, or can be given one.  */
bool addressable_p (tree reference);

/* Whether the code at LOCATION must check the callbacks that it passes to a
   function of TYPE.  CALLEE is that, or null.  Stock code would call them
   unchecked, and hardened code is not misled by a stub, so there is no need to
   know which another file's function is.  */
bool hands_over_callbacks_p (location_t location, tree type, tree callee);

} // namespace ccfi

#endif
