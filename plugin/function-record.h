/* What one pass tells a later one about the function that is being compiled.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_FUNCTION_RECORD_H
#define CCFI_FUNCTION_RECORD_H

#include "plugin/gcc.h"

namespace ccfi
{

/* The symbol table keeps the functions in here from the garbage collector.  */
struct function_record
{
  /* From "ccfi-settle".  RTL cannot tell a virtual call from another, so if
     only one kind is checked here, "ccfi-spills" must leave both alone.  */
  bool all_calls_checked = false;

  /* Functions that are called by way of __ccfi_redirect.  */
  std::vector<tree> redirected;

  /* Functions whose address is taken.  GIMPLE shows them best, but
     "ccfi-entry" must wait until the section is known.  */
  std::vector<tree> addressed;

  /* From "ccfi-fast": whether any of it is fast, if only by always_inline.  */
  bool has_fast_code = false;

  /* Also from there, for ccfi-tune: its record's flags for local arrays.  */
  unsigned arrays = 0;

  /* From "ccfi-return-slot": the room for the return address's tag, as an
     offset from the soft frame pointer.  */
  bool has_tag_slot = false;
  HOST_WIDE_INT tag_offset = 0;

  /* From "ccfi-return": whether that tag leaves out rbp.  */
  bool has_plain_tag = false;

  /* Whether an asm may use more registers than it declares.  */
  bool has_opaque_asm = false;

  /* From "ccfi-label".  */
  bool has_label = false;
};

/* Return the current function's.  Only for the passes after the
   interprocedural ones, when GCC finishes one function before the next.  */
inline function_record &
current_record ()
{
  static function_record record;
  static unsigned owner;
  unsigned current = DECL_UID (current_function_decl);
  if (std::exchange (owner, current) != current)
    record = {};
  return record;
}

} // namespace ccfi

#endif
