/* Writing the notes in which an object describes itself to the runtime.
   They hold only relative addresses, so they are read-only, cost no dynamic
   relocation of their own, and add no symbol.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/notes.h"

#include "plugin/hashes.h"
#include "plugin/lto.h"
#include "plugin/names.h"
#include "plugin/options.h"
#include "plugin/return-abi.h"

#include "output.h"
#include "varasm.h"

namespace ccfi
{
namespace
{

#define SECTION "\t.pushsection .note.ccfi"

/* Labels are numbered; the unit's shared note of records has number 0.  */
unsigned last_label;
bool unit_note_open;

void
begin_note (unsigned type, unsigned label)
{
  fprintf (asm_out_file,
	   "\t.balign 4\n"
	   "\t.long %zu, .Lccfi_end%u - .Lccfi_start%u, %#x\n"
	   "\t.asciz \"" CCFI_NOTE_OWNER "\"\n"
	   "\t.balign 4\n"
	   ".Lccfi_start%u:\n",
	   sizeof CCFI_NOTE_OWNER, label, label, type, label);
}

void
end_note (unsigned label)
{
  fprintf (asm_out_file, ".Lccfi_end%u:\n", label);
}

void
print_symbol (tree decl)
{
  /* A constant may have gone out under another label than its own.  */
  assemble_name (asm_out_file,
		 VAR_P (decl) && DECL_IN_CONSTANT_POOL (decl)
		     ? XSTR (XEXP (DECL_RTL (decl), 0), 0)
		     : IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (decl)));
}

/* Whether the linker may discard DECL and keep the rest of the unit.  */
bool
discardable_p (tree decl)
{
  return DECL_SECTION_NAME (decl) || DECL_COMDAT_GROUP (decl)
	 || flag_function_sections || flag_data_sections;
}

/* Whether a relative address can reach the definition that DECL gets.  */
bool
reachable_p (tree decl)
{
  bool near = !VAR_P (decl) || ix86_cmodel == CM_SMALL
	      || ix86_cmodel == CM_SMALL_PIC;
  return near && !DECL_WEAK (decl) && targetm.binds_local_p (decl)
	 && !lookup_attribute ("weakref", DECL_ATTRIBUTES (decl));
}

/* Whether the assembly so far names FUNCTION.  GIMPLE may hold an address that
   no instruction needs, of a function that does not exist.  */
bool
mentioned_p (tree function)
{
  tree name = maybe_get_identifier (targetm.strip_name_encoding (
      IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (function))));
  return !name || TREE_SYMBOL_REFERENCED (name);
}

bool
indirect_function_p (tree decl)
{
  cgraph_node *node = cgraph_node::get (decl);
  return (node && node->ifunc_resolver)
	 || lookup_attribute ("ifunc", DECL_ATTRIBUTES (decl));
}

/* Write a constructor, one for the whole module, that jumps to ROUTINE with
   its own address as a fourth argument.  Priority 0 comes before any that a
   program may use.  The linker refuses two of one NAME.  */
void
write_constructor (const char *name, const char *routine)
{
  bool intel = ix86_asm_dialect == ASM_INTEL;
  fprintf (asm_out_file,
	   "%3$s"
	   "\t.pushsection .text.%2$s,\"axG\",@progbits,%2$s.once,comdat\n"
	   "\t.globl %1$s\n"
	   "\t.hidden %1$s\n"
	   "%1$s:\n"
	   "\tendbr64\n"
	   "\tlea %1$s(%%rip), %%rcx\n"
	   "\tjmp *%2$s@GOTPCREL(%%rip)\n"
	   "\t.popsection\n"
	   "\t.pushsection .init_array.00000,\"awG\",@init_array,"
	   "%2$s.once,comdat\n"
	   "\t.balign 8\n"
	   "\t.quad %1$s\n"
	   "\t.popsection\n"
	   "%4$s",
	   name, routine, intel ? "\t.att_syntax\n" : "",
	   intel ? "\t.intel_syntax noprefix\n" : "");
}

} // namespace

void
record_writer::begin_record (unsigned kind)
{
  if (!m_open && discardable_p (m_owner))
    {
      tree group = DECL_COMDAT_GROUP (m_owner);
      /* ld -r cannot merge these with notes that are tied to nothing, and as
	 warns of the flag in a section whose name starts with ".note".  */
      fprintf (asm_out_file, "\t.pushsection .ccfi.tied,\"ao%s\",@note,",
	       group ? "G" : "");
      print_symbol (m_owner);
      if (group)
	fprintf (asm_out_file, ",%s,comdat", IDENTIFIER_POINTER (group));
      fputc ('\n', asm_out_file);
      m_own_note = ++last_label;
      begin_note (CCFI_NOTE_RECORDS, m_own_note);
    }
  else if (!m_open)
    {
      fputs (SECTION ",\"a\",@note\n", asm_out_file);
      if (!unit_note_open)
	begin_note (CCFI_NOTE_RECORDS, 0);
      unit_note_open = true;
    }
  m_open = true;
  fprintf (asm_out_file, "\t.long %#x, ", kind);
}

record_writer::~record_writer ()
{
  if (m_own_note)
    end_note (m_own_note);
  if (m_open)
    fputs ("\t.popsection\n", asm_out_file);
}

void
record_writer::point_at (ccfi_record_kind kind, tree decl, bool via_got)
{
  assemble_external (decl);
  begin_record (kind | (via_got ? CCFI_RECORD_VIA_GOT : 0));
  print_symbol (decl);
  fputs (via_got ? "@GOTPCREL\n" : " - .\n", asm_out_file);
}

/* The name is there for reports from stripped programs.  It is the short one,
   which the linker shares among overloads and instances.  */
void
record_writer::name_owner ()
{
  unsigned label = ++last_label;
  fprintf (asm_out_file,
	   "\t.long .Lccfi_name%u - .\n"
	   "\t.pushsection .rodata.str1.1,\"aMS\",@progbits,1\n"
	   ".Lccfi_name%u:\n\t.string ",
	   label, label);
  output_quoted_string (asm_out_file, function_name (m_owner).c_str ());
  fputs ("\n\t.popsection\n", asm_out_file);
}

void
record_writer::function_entry (ccfi_record_kind kind)
{
  /* A local alias means this very definition, even if another preempts it.  */
  unsigned label = ++last_label;
  fprintf (asm_out_file, "\t.set .Lccfi_entry%u, ", label);
  print_symbol (m_owner);
  fputc ('\n', asm_out_file);
  begin_record (kind
		| function_type_hash (TREE_TYPE (m_owner))
		      << CCFI_RECORD_TYPE_SHIFT);
  fprintf (asm_out_file, ".Lccfi_entry%u - .\n", label);
  name_owner ();
}

void
record_writer::cold_entry (const char *label)
{
  begin_record (CCFI_RECORD_LOCAL_FUNCTION);
  assemble_name_raw (asm_out_file, label);
  fputs (" - .\n", asm_out_file);
  name_owner ();
}

void
record_writer::addresses_taken (const std::vector<tree> &functions)
{
  hash_set<tree> written;
  for (tree function : functions)
    if (!written.add (function) && mentioned_p (function))
      {
	/* An ifunc has two addresses: its PLT entry and the one resolved.  */
	bool reachable = reachable_p (function);
	if (reachable)
	  point_at (CCFI_RECORD_ADDRESS_TAKEN, function, false);
	if (!reachable || indirect_function_p (function))
	  point_at (CCFI_RECORD_ADDRESS_TAKEN, function, true);
      }
}

void
record_writer::slots (tree variable, const ccfi_run &run)
{
  bool thread_local_p = DECL_THREAD_LOCAL_P (variable);
  if (thread_local_p)
    {
      begin_record (CCFI_RECORD_THREAD_SLOTS);
      print_symbol (variable);
      fputs ("@dtpoff\n", asm_out_file);
    }
  else
    point_at (CCFI_RECORD_STATIC_SLOTS, variable,
	      DECL_EXTERNAL (variable) || !reachable_p (variable));
  fprintf (asm_out_file, "\t.long %u, %u, %u, %#x, %#x\n", run.offset,
	   run.stride, run.count, run.access,
	   thread_local_p ? thread_local_hash (variable) : 0);
}

std::vector<tree> addressed_by_current_function;
bool unit_uses_guard;

void
collect_addressed_functions (tree expression, std::vector<tree> &functions)
{
  auto collect = [] (tree *node, int *, void *data) -> tree {
    if (TREE_CODE (*node) == ADDR_EXPR
	&& TREE_CODE (TREE_OPERAND (*node, 0)) == FUNCTION_DECL)
      static_cast<std::vector<tree> *> (data)->push_back (
	  TREE_OPERAND (*node, 0));
    return NULL_TREE;
  };
  walk_tree (&expression, collect, &functions, nullptr);
}

void
finish_notes ()
{
  fputs (SECTION ",\"a\",@note\n", asm_out_file);
  if (unit_note_open)
    end_note (0);
  unsigned label = ++last_label;
  begin_note (CCFI_NOTE_UNIT, label);
  fprintf (asm_out_file, "\t.long %u, %u\n", options.abi, unit_protections ());
  end_note (label);
  fputs ("\t.popsection\n", asm_out_file);

  /* Modules that dlopen brings in sign their statics here.  The name is the
     linker's message if both ABIs define it.  */
  write_constructor ("__ccfi_objects_of_abi_sysv_and_abi_pinned_do_not_mix",
		     selected_abi ().module_start ());
  if (unit_uses_guard)
    write_constructor ("__ccfi_guard_user", CCFI_SYMBOL (CCFI_GUARD_START));
}

} // namespace ccfi
