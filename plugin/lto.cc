/* Link-time optimisation.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/lto.h"

#include "plugin/options.h"

#include "output.h"

#define PLUGIN_PRESENT ".Lccfi_plugin_" CCFI_SYMBOL (CCFI_INTERFACE_VERSION)

namespace ccfi
{

bool
writes_code_p ()
{
  if (!asm_out_file || flag_wpa)
    return false;
  if (in_lto_p)
    return flag_incremental_link != INCREMENTAL_LINK_LTO;
  return !flag_generate_lto || flag_fat_lto_objects;
}

unsigned
unit_protections ()
{
  /* The objects may check pointers though the link asks for less.  */
  return options.protections | (in_lto_p ? PROTECT_POINTERS : 0);
}

/* We would generate code for GIMPLE that calls routines of another interface,
   and so no linker could tell.  Its demand gives it away.  */
static void
refuse_outdated_gimple ()
{
  for (asm_node *each = symtab->first_asm_symbol (); each; each = each->next)
    if (strstr (TREE_STRING_POINTER (each->asm_str), ".Lccfi_plugin_present"))
      fatal_error (UNKNOWN_LOCATION,
		   "an object of this link was compiled with %<-flto%> and "
		   "CCFI 0.1.0; rebuild it");
}

void
demand_plugin_at_link_time (void *, void *)
{
  if (in_lto_p)
    refuse_outdated_gimple ();

  /* Top-level assembly travels with the GIMPLE, and nothing removes it.  */
  char demand[512];
  int length = snprintf (
      demand, sizeof demand,
      ".ifndef " PLUGIN_PRESENT "\n"
      ".error \"ccfi: objects compiled with -flto and the plugin must be "
      "linked with it too; use ccfi-gcc, or add -fplugin=ccfi.so\"\n"
      ".set " PLUGIN_PRESENT ", %1$d\n"
      ".elseif " PLUGIN_PRESENT " != %1$d\n"
      ".error \"ccfi: objects of abi=sysv and abi=pinned do not mix; give "
      "each compilation and the link the same abi=\"\n"
      ".endif",
      options.abi);
  if (flag_generate_lto && !in_lto_p)
    symtab->finalize_toplevel_asm (build_string (length + 1, demand));
}

void
start_lto_unit ()
{
  if ((in_lto_p || flag_lto) && asm_out_file && !flag_wpa)
    fprintf (asm_out_file, "\t.set " PLUGIN_PRESENT ", %d\n", options.abi);
}

} // namespace ccfi
