/* "ccfi-entry" lists each function in the object's records.

     before:  f: ...          after:  f: ...
				      end:
				      .section .ccfi.records
				      .long PUBLIC_FUNCTION, f - ., ..., end -
   f

   The runtime refuses a call through a pointer to the inside of a hardened
   function, or to one whose address is not taken.  The pass runs after
   "final", which decides the function's section and names its cold part.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/function-record.h"
#include "plugin/lto.h"
#include "plugin/notes.h"
#include "plugin/passes.h"

#include "emit-rtl.h"
#include "output.h"
#include "varasm.h"

namespace ccfi
{
namespace
{

/* Vtables and constructor lists take addresses with no record of their own.
   A destructor's entry there may be an alias.  */
bool
listed_in_table_p (cgraph_node *node, void *)
{
  return DECL_VIRTUAL_P (node->decl) || DECL_STATIC_CONSTRUCTOR (node->decl)
	 || DECL_STATIC_DESTRUCTOR (node->decl);
}

bool
public_p (cgraph_node *node, void *)
{
  return TREE_PUBLIC (node->decl);
}

unsigned
entry_kind (tree fndecl)
{
  cgraph_node *node = cgraph_node::get (fndecl);
  if (node->call_for_symbol_and_aliases (listed_in_table_p, nullptr, true))
    return CCFI_RECORD_CALLABLE_FUNCTION;
  if (node->call_for_symbol_and_aliases (public_p, nullptr, true))
    return CCFI_RECORD_PUBLIC_FUNCTION;
  return CCFI_RECORD_LOCAL_FUNCTION;
}

/* Describe the code of FNDECL, which has just been written.  */
void
record_code (record_writer &writer, tree fndecl)
{
  bool hardened = signs_pointers_p (fndecl);
  unsigned kind = hardened ? entry_kind (fndecl) : CCFI_RECORD_EXEMPT_FUNCTION;
  if (!crtl->has_bb_partition)
    {
      switch_to_section (function_section (fndecl));
      writer.function_entry (kind, label_here ().c_str ());
      return;
    }

  const function_subsections &parts = crtl->subsections;
  unsigned part_kind = hardened ? CCFI_RECORD_LOCAL_FUNCTION : kind;
  if (first_function_block_is_cold)
    {
      writer.function_entry (kind, parts.cold_section_end_label);
      writer.function_part (part_kind, parts.hot_section_label,
			    parts.hot_section_end_label);
    }
  else
    {
      writer.function_part (part_kind, parts.cold_section_label,
			    parts.cold_section_end_label);
      writer.function_entry (kind, parts.hot_section_end_label);
    }
}

const pass_data entry_pass_data
    = describe_pass (RTL_PASS, "ccfi-entry", PROP_rtl);

class entry_pass final : public rtl_opt_pass
{
public:
  entry_pass () : rtl_opt_pass (entry_pass_data, g)
  {
  }

  bool
  gate (function *) override
  {
    return !seen_error () && (unit_protections () & PROTECT_POINTERS);
  }

  unsigned
  execute (function *fn) override
  {
    record_writer writer (fn->decl);
    record_code (writer, fn->decl);
    /* A hardened unwinder checks the personality routine that it finds.  */
    if (tree personality = DECL_FUNCTION_PERSONALITY (fn->decl))
      if (pinned_p () && crtl->uses_eh_lsda)
	current_record ().addressed.push_back (personality);
    writer.addresses_taken (current_record ().addressed);
    return 0;
  }
};

} // namespace

opt_pass *
make_entry_record_pass ()
{
  return new entry_pass;
}

void
record_thunk (tree thunk, tree function)
{
  if (unit_protections () & PROTECT_POINTERS)
    record_writer (thunk).function_entry (signs_pointers_p (function)
					      ? CCFI_RECORD_CALLABLE_FUNCTION
					      : CCFI_RECORD_EXEMPT_FUNCTION,
					  label_here ().c_str ());
}

} // namespace ccfi
