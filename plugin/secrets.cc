/* Which functions are gates and which variables secret, and where those go.
   A unit's secrets fill whole pages of a section, so no linker script is
   needed, and no other unit need know.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/secrets.h"

#include "plugin/exemptions.h"
#include "plugin/names.h"
#include "plugin/notes.h"
#include "plugin/options.h"

#include "output.h"
#include "varasm.h"

namespace ccfi
{
namespace
{

const char section_name[] = ".data.ccfi_secrets";

bool
has_p (tree decl, const char *attribute)
{
  return lookup_attribute (attribute, DECL_ATTRIBUTES (decl));
}

void
add_attribute (tree decl, const char *name, tree arguments = NULL_TREE)
{
  if (!has_p (decl, name))
    DECL_ATTRIBUTES (decl)
	= tree_cons (get_identifier (name), arguments, DECL_ATTRIBUTES (decl));
}

bool
wanted_as_gate_p (tree fndecl)
{
  return has_p (fndecl, "ccfi_gate")
	 || (ignorelist_has_secrets_p ()
	     && exemptions_of_function (fndecl).gate);
}

bool
wanted_as_secret_p (tree variable)
{
  return has_p (variable, "ccfi_secret")
	 || (ignorelist_has_secrets_p ()
	     && exemptions_of_variable (variable).secret);
}

/* Return why no unit with these options can have either, or null.  */
const char *
unfit_options ()
{
  if (pinned_p ())
    return "secrets need abi=sysv";
  return options.protections & PROTECT_POINTERS
	     ? nullptr
	     : "secrets need fptr or vptr among the protections";
}

const char *
unfit_as_gate (tree fndecl)
{
  if (stdarg_p (TREE_TYPE (fndecl)))
    return "it has a variable number of arguments";
  if (decl_function_context (fndecl) && DECL_STATIC_CHAIN (fndecl))
    return "it is a nested function";
  if (ix86_function_type_abi (TREE_TYPE (fndecl)) == MS_ABI)
    return "it has the calling convention of Microsoft";
  if (has_p (fndecl, "always_inline"))
    return "it is always inlined";
  if (has_p (fndecl, "target_clones"))
    return "it has clones for several processors";
  if (has_p (fndecl, "naked") || has_p (fndecl, "returns_twice")
      || lookup_attribute ("no_caller_saved_registers",
			   TYPE_ATTRIBUTES (TREE_TYPE (fndecl))))
    return "it is not called and left as others are";
  return flag_split_stack ? "it would have a split stack" : unfit_options ();
}

const char *
unfit_as_secret (tree variable)
{
  if (DECL_THREAD_LOCAL_P (variable))
    return "it is thread-local; let it point at a block from "
	   "ccfi_secret_alloc";
  if (DECL_HARD_REGISTER (variable))
    return "it is a register";
  if (has_p (variable, "section"))
    return "it has a section of its own";
  return unfit_options ();
}

void
keep_from_code (tree variable)
{
  add_attribute (variable, "ccfi_secret");
  TREE_READONLY (variable) = 0;
  DECL_COMMON (variable) = 0;
  if (DECL_EXTERNAL (variable))
    return;
  /* Or GCC would find that nothing writes it.  */
  DECL_PRESERVE_P (variable) = 1;
  if (varpool_node *node = varpool_node::get (variable))
    node->force_output = true;
}

/* The guards go before and after all that the section has.  */
void
record_pages (tree variable)
{
  static unsigned count;
  std::string start = ".Lccfi_secrets" + std::to_string (++count);
  switch_to_section (get_variable_section (variable, false), variable);
  fprintf (asm_out_file,
	   "\t.subsection -1\n\t.balign %2$d\n%1$s:\n\t.zero %2$d\n"
	   "\t.subsection 1\n\t.balign %2$d\n\t.zero %2$d\n%1$s_end:\n"
	   "\t.subsection 0\n",
	   start.c_str (), CCFI_PAGE_SIZE);
  record_writer (variable).secret_pages (start, start + "_end");
}

bool
allocates_secrets_p ()
{
  for (const char *routine : { "__ccfi_secret_alloc", "__ccfi_make_secret",
			       "__ccfi_make_mapping_secret" })
    if (tree name = maybe_get_identifier (routine))
      if (TREE_SYMBOL_REFERENCED (name))
	return true;
  return false;
}

} // namespace

void
settle_gate (tree fndecl)
{
  if (!wanted_as_gate_p (fndecl))
    return;
  if (const char *reason = unfit_as_gate (fndecl))
    {
      error_at (DECL_SOURCE_LOCATION (fndecl), "%qD cannot be a gate: %s",
		fndecl, reason);
      return;
    }
  for (const char *name :
       { "ccfi_gate", "noipa", "noinline", "noclone", "no_icf" })
    add_attribute (fndecl, name);
  DECL_UNINLINABLE (fndecl) = 1;
}

bool
gate_p (tree fndecl)
{
  return has_p (fndecl, "ccfi_gate");
}

void
note_secret (void *decl, void *)
{
  tree variable = static_cast<tree> (decl);
  if (!VAR_P (variable) || !wanted_as_secret_p (variable))
    return;
  if (is_global_var (variable))
    keep_from_code (variable);
  else if (!current_function_decl || !wanted_as_gate_p (current_function_decl))
    error_at (DECL_SOURCE_LOCATION (variable),
	      "%qD cannot be secret: it is a local of a function that is no "
	      "gate",
	      variable);
}

bool
secret_p (tree variable)
{
  return is_global_var (variable) && has_p (variable, "ccfi_secret");
}

bool
unit_has_secrets_p ()
{
  static const bool found = [] {
    varpool_node *node;
    FOR_EACH_VARIABLE (node)
      if (secret_p (node->decl))
	return true;
    return false;
  }();
  return found;
}

void
place_secrets (void *, void *)
{
  if (in_lto_p)
    return;
  varpool_node *node;
  FOR_EACH_DEFINED_VARIABLE (node)
  {
    tree variable = node->decl;
    if (node->alias || DECL_EXTERNAL (variable)
	|| !wanted_as_secret_p (variable))
      continue;
    if (const char *reason = unfit_as_secret (variable))
      {
	error_at (DECL_SOURCE_LOCATION (variable), "%qD cannot be secret: %s",
		  variable, reason);
	continue;
      }
    keep_from_code (variable);
    /* The linker keeps one copy of such a variable, with its own guards.  */
    std::string name = section_name;
    if (tree group = node->get_comdat_group ())
      name.append (".").append (IDENTIFIER_POINTER (group));
    node->set_section (name.c_str ());
    tree argument = build_string (name.size () + 1, name.c_str ());
    add_attribute (variable, "section", build_tree_list (NULL_TREE, argument));
  }
  stop_if_seen_error ();
}

bool
among_secrets_p (tree variable)
{
  const char *section = DECL_SECTION_NAME (variable);
  return section && startswith (section, section_name);
}

void
record_secrets ()
{
  std::set<std::string> sections;
  varpool_node *node;
  FOR_EACH_DEFINED_VARIABLE (node)
  if (!node->alias && !node->in_other_partition
      && TREE_ASM_WRITTEN (node->decl) && among_secrets_p (node->decl))
    {
      if (sections.insert (node->get_section ()).second)
	record_pages (node->decl);
      record_writer (node->decl).secret_variable ();
    }
  if (unit_traits.has_gates || allocates_secrets_p ())
    record_use_of_secrets ();
}

} // namespace ccfi
