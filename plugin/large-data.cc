/* Keeping vtables and RTTI read-only under -mcmodel=medium.  GCC would put the
   large ones in .ldata.rel.ro, which RELRO does not cover, and a writable
   vtable fails the loose check.  Code still reaches them by far addresses,
   which work anywhere.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/passes.h"

#include "output.h"

namespace ccfi
{
namespace
{

section *(*target_select_section) (tree, int, unsigned HOST_WIDE_INT);
void (*target_unique_section) (tree, int);

/* Whether DECL is a vtable, a VTT or a type_info.  */
bool
class_table_p (tree decl)
{
  return VAR_P (decl) && DECL_ARTIFICIAL (decl)
	 && DECL_ASSEMBLER_NAME_SET_P (decl)
	 && startswith (IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (decl)), "_ZT")
	 && TREE_READONLY (decl);
}

section *
select_section (tree decl, int relocations, unsigned HOST_WIDE_INT alignment)
{
  if (!class_table_p (decl))
    return target_select_section (decl, relocations, alignment);
  /* The section's flags would still say that it is large.  */
  int threshold = std::exchange (ix86_section_threshold, INT_MAX);
  section *chosen = target_select_section (decl, relocations, alignment);
  ix86_section_threshold = threshold;
  return chosen;
}

void
unique_section (tree decl, int relocations)
{
  if (class_table_p (decl))
    default_unique_section (decl, relocations);
  else
    target_unique_section (decl, relocations);
}

} // namespace

void
keep_class_tables_read_only ()
{
  target_select_section = targetm.asm_out.select_section;
  targetm.asm_out.select_section = select_section;
  target_unique_section = targetm.asm_out.unique_section;
  targetm.asm_out.unique_section = unique_section;
}

} // namespace ccfi
