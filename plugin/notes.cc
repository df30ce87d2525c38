/* Writing the records in which an object describes itself to the runtime, and
   its note for ccfi-check.  They hold only relative addresses, so they are
   read-only, cost no dynamic relocation of their own, and add no symbol.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/notes.h"

#include "plugin/function-record.h"
#include "plugin/hashes.h"
#include "plugin/ignorelist.h"
#include "plugin/inline-tests.h"
#include "plugin/lto.h"
#include "plugin/names.h"
#include "plugin/policy.h"
#include "plugin/return-abi.h"
#include "plugin/secrets.h"

#include "output.h"
#include "varasm.h"

namespace ccfi
{
namespace
{

#define PUSH_RECORDS "\t.pushsection " CCFI_RECORDS_SECTION

/* The block that the unit's records share is never discarded.  */
#define PUSH_SHARED_BLOCK PUSH_RECORDS ",\"aR\",@progbits,unique,0\n"

/* Labels are numbered; the shared block has number 0.  */
unsigned last_label;
bool shared_block_open;

void
begin_block (unsigned label)
{
  fprintf (asm_out_file,
	   "\t.balign 4\n"
	   ".Lccfi_block%1$u:\n"
	   "\t.long %2$#x, .Lccfi_end%1$u - .Lccfi_block%1$u\n",
	   label, CCFI_BLOCK_MAGIC);
}

void
end_block (unsigned label)
{
  fprintf (asm_out_file,
	   "\t.long .Lccfi_end%1$u - .Lccfi_block%1$u\n"
	   ".Lccfi_end%1$u:\n",
	   label);
}

void
push_shared_block ()
{
  fputs (PUSH_SHARED_BLOCK, asm_out_file);
  if (!std::exchange (shared_block_open, true))
    begin_block (0);
}

/* Return the first word of a Record of KIND.  */
template <typename Record>
unsigned
first_word (unsigned kind, unsigned detail = 0)
{
  return kind | sizeof (Record) / sizeof (uint32_t) << CCFI_RECORD_WORDS_SHIFT
	 | detail << CCFI_RECORD_DETAIL_SHIFT;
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
  const char *section = DECL_SECTION_NAME (decl);
  /* ld keeps these, and counts their relocations to reverse them.  */
  if (section
      && (startswith (section, ".ctors") || startswith (section, ".dtors")))
    return false;
  /* .bss can have no relocation.  */
  if (VAR_P (decl) && !among_secrets_p (decl)
      && (!DECL_INITIAL (decl) || DECL_INITIAL (decl) == error_mark_node
	  || initializer_zerop (DECL_INITIAL (decl))))
    return false;
  return section || DECL_COMDAT_GROUP (decl) || flag_function_sections
	 || flag_data_sections;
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

/* Tell the linker, and the runtime, whether the unit needs its module to sign.
 */
void
record_signing ()
{
  bool signs = unit_traits.needs_tags
	       || !(unit_traits.signs_on_demand || options.fast);
  if (signs)
    fputs ("\t.pushsection " CCFI_SIGNING_SECTION ",\"aR\",@progbits\n"
	   "\t.byte 0\n\t.popsection\n",
	   asm_out_file);
  push_shared_block ();
  fprintf (asm_out_file, "\t.long %#x, 0\n\t.popsection\n",
	   first_word<ccfi_record> (signs ? CCFI_RECORD_SIGNS
					  : CCFI_RECORD_SIGNS_ON_DEMAND));
}

enum class moment
{
  first_constructor,
  last_destructor
};

/* Write a function, one for the whole module, that jumps to ROUTINE with the
   block of its own record as a fourth argument.  Priority 0 lies outside any
   that a program may use.  The linker refuses two constructors of one NAME
   with different routines.  */
void
write_runtime_call (moment when, const char *name, const char *routine)
{
  bool intel = ix86_asm_dialect == ASM_INTEL;
  bool ends = when == moment::last_destructor;
  unsigned label = ++last_label;
  fprintf (asm_out_file,
	   "%3$s"
	   "\t.pushsection .text.%6$s,\"axG\",@progbits,%6$s.once,comdat\n"
	   "\t.globl %1$s\n"
	   "\t.hidden %1$s\n"
	   "%1$s:\n"
	   "\tendbr64\n"
	   "\tlea .Lccfi_block%5$u + %8$d(%%rip), %%rcx\n"
	   "\tjmp *%2$s@GOTPCREL(%%rip)\n"
	   ".Lccfi_exit%5$u:\n"
	   "\t.popsection\n"
	   "\t.pushsection .%7$s.00000,\"awG\",@%7$s,%6$s.once,comdat\n"
	   "\t.balign 8\n"
	   "\t.quad %1$s\n"
	   "\t.popsection\n"
	   "%4$s" PUSH_RECORDS ",\"aG\",@progbits,%6$s.once,comdat\n",
	   name, routine, intel ? "\t.att_syntax\n" : "",
	   intel ? "\t.intel_syntax noprefix\n" : "", label,
	   ends ? name : routine, ends ? "fini_array" : "init_array",
	   ends ? CCFI_MODULE_ENDS : 0);
  begin_block (label);
  fprintf (asm_out_file,
	   "\t.long %1$#x, %2$s - ., %3$s@GOTPCREL, .Lccfi_exit%4$u - %2$s\n",
	   first_word<ccfi_code_record> (CCFI_RECORD_CONSTRUCTOR), name,
	   routine, label);
  end_block (label);
  fputs ("\t.popsection\n", asm_out_file);
}

} // namespace

/* Return the number of a label that means the owner's very definition, even if
   another preempts it.  */
unsigned
record_writer::owner_label ()
{
  if (!m_owner_label)
    {
      m_owner_label = ++last_label;
      fprintf (asm_out_file, "\t.set .Lccfi_owner%u, ", m_owner_label);
      print_symbol (m_owner);
      fputc ('\n', asm_out_file);
    }
  return m_owner_label;
}

/* Only the owner refers to its own block, by a relocation that changes
   nothing.  Every linker follows that when it collects garbage, and none folds
   two functions that differ in it.  gold and mold ignore SHF_LINK_ORDER.  */
void
record_writer::begin_own_block ()
{
  m_own_block = owner_label ();
  fprintf (asm_out_file,
	   "\t.reloc .Lccfi_owner%1$u, R_X86_64_NONE, .Lccfi_block%1$u\n",
	   m_own_block);
  if (tree group = DECL_COMDAT_GROUP (m_owner))
    fprintf (asm_out_file, PUSH_RECORDS ",\"aG\",@progbits,%s,comdat\n",
	     IDENTIFIER_POINTER (group));
  else
    fprintf (asm_out_file, PUSH_RECORDS ",\"a\",@progbits,unique,%u\n",
	     m_own_block);
  begin_block (m_own_block);
}

void
record_writer::begin_record (unsigned word)
{
  if (!m_open && discardable_p (m_owner))
    begin_own_block ();
  else if (!m_open)
    push_shared_block ();
  m_open = true;
  fprintf (asm_out_file, "\t.long %#x, ", word);
}

record_writer::~record_writer ()
{
  if (m_own_block)
    end_block (m_own_block);
  if (m_open)
    fputs ("\t.popsection\n", asm_out_file);
}

void
record_writer::point_at (unsigned word, tree decl, bool via_got)
{
  assemble_external (decl);
  begin_record (word | (via_got ? CCFI_RECORD_VIA_GOT : 0));
  print_symbol (decl);
  fputs (via_got ? "@GOTPCREL\n" : " - .\n", asm_out_file);
}

/* The name is there for reports from stripped programs.  It is the short one,
   which the linker shares among overloads and instances.  */
void
record_writer::name_owner ()
{
  std::string name
      = VAR_P (m_owner) ? qualified_name (m_owner) : function_name (m_owner);
  unsigned label = ++last_label;
  fprintf (asm_out_file,
	   "\t.long .Lccfi_name%u - .\n"
	   "\t.pushsection " CCFI_NAMES_SECTION ",\"aMS\",@progbits,1\n"
	   ".Lccfi_name%u:\n\t.string ",
	   label, label);
  output_quoted_string (asm_out_file, name.c_str ());
  fputs ("\n\t.popsection\n", asm_out_file);
}

void
record_writer::code (unsigned word, const char *start, const char *end)
{
  bool fast = fast_p (m_owner) || current_record ().has_fast_code;
  begin_record (word | (fast ? CCFI_RECORD_FAST : 0)
		| current_record ().arrays);
  fprintf (asm_out_file, "%s - .\n", start);
  name_owner ();
  fprintf (asm_out_file, "\t.long %s - %s\n", end, start);
}

void
record_writer::function_entry (unsigned kind, const char *end)
{
  std::string start = ".Lccfi_owner" + std::to_string (owner_label ());
  code (first_word<ccfi_code_record> (
	    kind, function_type_hash (TREE_TYPE (m_owner))),
	start.c_str (), targetm.strip_name_encoding (end));
}

void
record_writer::function_part (unsigned kind, const char *start,
			      const char *end)
{
  code (first_word<ccfi_code_record> (kind),
	targetm.strip_name_encoding (start),
	targetm.strip_name_encoding (end));
}

void
record_writer::addresses_taken (const std::vector<tree> &functions)
{
  const unsigned word = first_word<ccfi_record> (CCFI_RECORD_ADDRESS_TAKEN);
  hash_set<tree> written;
  for (tree function : functions)
    if (!written.add (function) && mentioned_p (function))
      {
	/* An ifunc has two addresses: its PLT entry and the one resolved.  */
	bool reachable = reachable_p (function);
	if (reachable)
	  point_at (word, function, false);
	if (!reachable || indirect_function_p (function))
	  point_at (word, function, true);
      }
}

void
record_writer::slots (tree variable, const ccfi_run &run)
{
  bool thread_local_p = DECL_THREAD_LOCAL_P (variable);
  if (thread_local_p)
    {
      begin_record (first_word<ccfi_slots_record> (CCFI_RECORD_THREAD_SLOTS));
      print_symbol (variable);
      fputs ("@dtpoff\n", asm_out_file);
    }
  else
    point_at (first_word<ccfi_slots_record> (CCFI_RECORD_STATIC_SLOTS),
	      variable, DECL_EXTERNAL (variable) || !reachable_p (variable));
  unit_traits.needs_tags |= ccfi_domain_of (run.access) == CCFI_DOMAIN_DATA;
  fprintf (asm_out_file, "\t.long %u, %u, %u, %#x, %#x\n", run.offset,
	   run.stride, run.count, run.access,
	   thread_local_p ? thread_local_hash (variable) : 0);
}

void
record_writer::classes (const std::vector<uint32_t> &words)
{
  const size_t most
      = (UINT8_MAX >> CCFI_RECORD_WORDS_SHIFT) - sizeof (ccfi_record) / 4;
  for (size_t first = 0; first < words.size (); first += most)
    {
      size_t count = std::min (most, words.size () - first);
      point_at (first_word<ccfi_record> (CCFI_RECORD_CLASSES)
		    + (count << CCFI_RECORD_WORDS_SHIFT),
		m_owner, !reachable_p (m_owner));
      for (size_t i = 0; i < count; i++)
	fprintf (asm_out_file, "\t.long %#x\n", words[first + i]);
    }
}

void
record_writer::secret_pages (const std::string &start, const std::string &end)
{
  begin_record (
      first_word<ccfi_code_record> (CCFI_RECORD_SECRETS, CCFI_SECRETS_PAGES));
  fprintf (asm_out_file, "%1$s - ., 0, %2$s - %1$s\n", start.c_str (),
	   end.c_str ());
}

void
record_writer::secret_variable ()
{
  point_at (first_word<ccfi_code_record> (CCFI_RECORD_SECRETS,
					  CCFI_SECRETS_VARIABLE),
	    m_owner, !reachable_p (m_owner));
  name_owner ();
  fprintf (asm_out_file, "\t.long " HOST_WIDE_INT_PRINT_UNSIGNED "\n",
	   tree_to_uhwi (DECL_SIZE_UNIT (m_owner)));
}

void
record_use_of_secrets ()
{
  push_shared_block ();
  fprintf (
      asm_out_file,
      "\t.weakref .Lccfi_resume, _Unwind_Resume\n"
      "\t.long %#x, 0, .Lccfi_resume@GOTPCREL, 0\n"
      "\t.popsection\n",
      first_word<ccfi_code_record> (CCFI_RECORD_SECRETS, CCFI_SECRETS_USER));
}

std::string
label_here ()
{
  std::string label = ".Lccfi_exit" + std::to_string (++last_label);
  fprintf (asm_out_file, "%s:\n", label.c_str ());
  return label;
}

traits unit_traits;

bool
serves_fast_code_p ()
{
  return unit_traits.has_fast_code || options.fast || ignorelist_has_fast_p ();
}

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
  finish_inline_tests ();
  if (unit_protections () & PROTECT_POINTERS)
    record_signing ();
  if (shared_block_open)
    {
      fputs (PUSH_SHARED_BLOCK, asm_out_file);
      end_block (0);
      fputs ("\t.popsection\n", asm_out_file);
    }

  fprintf (asm_out_file,
	   "\t.pushsection .note.ccfi,\"a\",@note\n"
	   "\t.balign 4\n"
	   "\t.long %zu, %zu, %#x\n"
	   "\t.asciz \"" CCFI_NOTE_OWNER "\"\n"
	   "\t.balign 4\n"
	   "\t.long %u, %u, %u\n"
	   "\t.popsection\n",
	   sizeof CCFI_NOTE_OWNER, sizeof (ccfi_unit), CCFI_NOTE_UNIT,
	   options.abi, unit_protections (), CCFI_INTERFACE_VERSION);

  /* Modules that dlopen brings in sign their statics here.  The name is the
     linker's message if both ABIs define it.  */
  write_runtime_call (moment::first_constructor,
		      "__ccfi_objects_of_abi_sysv_and_abi_pinned_do_not_mix_2",
		      selected_abi ().module_start ());
  /* Another thread's check may be reading a module that dlclose unloads.  */
  if (flag_shlib)
    write_runtime_call (moment::last_destructor, "__ccfi_objects_end",
			selected_abi ().module_start ());
  if (unit_traits.uses_guard)
    write_runtime_call (moment::first_constructor, "__ccfi_guard_user",
			CCFI_SYMBOL (CCFI_GUARD_START));
}

} // namespace ccfi
