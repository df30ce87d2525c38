/* "ccfi-label" puts its type's label before a function that fast code may call
   through a pointer.

     before:  .p2align 4          after:  .p2align 4
	      f:                          .nops 9
					  nopl LABEL(%rax)
					  f:

   GCC writes there only for -fpatchable-function-entry, so the pass asks for
   that.  It runs just before "final", where nothing else sees the request.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/hooks/library-calls.h"
#include "plugin/function-record.h"
#include "plugin/hashes.h"
#include "plugin/passes.h"

/* clang-format off */
#include "emit-rtl.h"
#include "predict.h"
/* clang-format on */

namespace ccfi
{
namespace
{

const unsigned label_size = 7;

/* Return the room before the current function that keeps it aligned.  */
unsigned
room_for_label ()
{
  unsigned alignment
      = cgraph_node::get (cfun->decl)->definition_alignment () / BITS_PER_UNIT;
  if (optimize_function_for_speed_p (cfun))
    alignment = std::max (alignment, 1U << align_functions.levels[0].log);
  return std::max (alignment, label_size + 1);
}

/* One whose address only other files take has no label, or all that are public
   would pass.  The runtime knows better.  */
bool
called_by_pointer_p (cgraph_node *node, void *)
{
  return node->address_taken || DECL_VIRTUAL_P (node->decl);
}

/* Whether the user relies on what comes before the current function.  */
bool
start_is_fixed_p ()
{
  const unsigned most_room = 64;
  for (const char *name : { "section", "naked", "ms_hook_prologue" })
    if (lookup_attribute (name, DECL_ATTRIBUTES (cfun->decl)))
      return true;
  return crtl->patch_area_size || room_for_label () > most_room;
}

const pass_data label_pass_data
    = describe_pass (RTL_PASS, "ccfi-label", PROP_rtl);

class label_pass final : public rtl_opt_pass
{
public:
  label_pass () : rtl_opt_pass (label_pass_data, g)
  {
  }

  bool
  gate (function *fn) override
  {
    return beside_fast_code_p (fn->decl) && signs_pointers_p (fn->decl);
  }

  unsigned
  execute (function *fn) override
  {
    /* A call of the program's own qsort must reach the runtime first.  */
    current_record ().has_label
	= cgraph_node::get (fn->decl)->call_for_symbol_and_aliases (
	      called_by_pointer_p, nullptr, true)
	  && !start_is_fixed_p () && !has_stand_in_p (fn->decl);
    if (current_record ().has_label)
      crtl->patch_area_size = crtl->patch_area_entry = 1;
    return 0;
  }
};

} // namespace

bool
write_label (FILE *file)
{
  if (!current_record ().has_label)
    return false;
  fprintf (file,
	   "\t.nops %u\n\t.byte " CCFI_RECHECK_TYPE_OPCODE "\n\t.long %#x\n",
	   room_for_label () - label_size,
	   CCFI_LABEL + called_type_hash (TREE_TYPE (cfun->decl)));
  return true;
}

opt_pass *
make_label_pass ()
{
  return new label_pass;
}

} // namespace ccfi
