/* "ccfi-jump-text" fills in the asms of "ccfi-jumps", whose file shows their
   text, marks the labels, and adds the way to a report:

     before:  (empty)		after:	cmp $LAST, %r11
	      jmp *%r11			ja miss
				  back:	...
					jmp *%r11
				  miss:	call __ccfi_index_failed
					jmp back

   It runs before "shorten", when each label has its endbr64, and code can
   follow a jump, where no block is.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/passes.h"
#include "rtl-passes/assembly.h"
#include "rtl-passes/jumps.h"

namespace ccfi
{
namespace
{

/* An empty asm, with its registers allocated.  */
struct dispatch
{
  rtx_insn *insn;
  unsigned target;
  unsigned scratch;
  table_name table;
};

std::vector<dispatch>
find_dispatches ()
{
  std::vector<dispatch> found;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (jump_asm_p (insn))
      {
	rtx body = PATTERN (insn);
	auto output = [body] (int index) {
	  return REGNO (SET_DEST (XVECEXP (body, 0, index)));
	};
	auto number = [body] (int index) -> int {
	  return INTVAL (
	      ASM_OPERANDS_INPUT (extract_asm_operands (body), index));
	};
	found.push_back (
	    { insn, output (0), output (1), { number (1), number (2) } });
      }
  return found;
}

std::string
fresh_label ()
{
  static unsigned count;
  return ".Lccfi_jump" + std::to_string (count++);
}

/* Add to CODE a jump on CONDITION to a call of ROUTINE, which comes back.  */
void
add_miss (assembly &code, const dispatch &jump, const std::string &condition,
	  const char *routine)
{
  std::string miss = fresh_label (), back = fresh_label ();
  code.line ("j" + condition + "\t" + miss).line (back + ":");

  assembly call;
  auto move_stack = [&call] (int distance) {
    if (crtl->is_leaf)
      call.line ("leaq\t" + operand ({ SP_REG, distance }) + ", %%rsp");
  };
  auto swap = [&] {
    if (jump.target != R11_REG)
      call.line ("xchgq\t" + operand (jump.target) + ", %%r11");
  };
  call.line (miss + ":");
  move_stack (-RED_ZONE_SIZE);
  swap ();
  call.call (routine);
  swap ();
  move_stack (RED_ZONE_SIZE);
  call.line ("jmp\t" + back);

  rtx_insn *last = jump.insn;
  while (!tablejump_p (last, nullptr, nullptr)
	 && !BARRIER_P (NEXT_INSN (last)))
    last = NEXT_INSN (last);
  insert_after (last, INSN_LOCATION (jump.insn), [&] { call.emit (); });
}

/* For the label of each table, the jump that goes by it.  */
using table_jumps = std::map<int, rtx_insn *>;

table_jumps
find_table_jumps ()
{
  table_jumps found;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (table_name table = table_of (insn); table.length)
      found[table.label] = insn;
  return found;
}

/* Return the jump that uses the target of JUMP, or null if all its cases have
   become one.  Cross-jumping may have left only that of an equal table.  */
rtx_insn *
user_of (const dispatch &jump, const table_jumps &jumps)
{
  if (auto own = jumps.find (jump.table.label); own != jumps.end ())
    return own->second;
  std::set<rtx_insn *> taken;
  for (rtx_insn *insn = NEXT_INSN (jump.insn);
       insn && !BARRIER_P (insn) && !jump_asm_p (insn);
       insn = NEXT_INSN (insn))
    if (JUMP_P (insn))
      {
	if (!simplejump_p (insn) || !taken.insert (insn).second)
	  return table_of (insn).length == jump.table.length ? insn : nullptr;
	insn = JUMP_LABEL_AS_INSN (insn);
      }
  return nullptr;
}

void
add_look_up (assembly &code, const dispatch &jump, rtx_insn *user)
{
  rtx_jump_table_data *table;
  tablejump_p (user, nullptr, &table);
  std::string name = ".L" + std::to_string (table_of (user).label);
  std::string target = operand (jump.target), base = operand (jump.scratch);
  bool relative = GET_CODE (PATTERN (table)) == ADDR_DIFF_VEC;

  code.line ("cmpq\t$" + std::to_string (jump.table.length - 1) + ", "
	     + target);
  add_miss (code, jump, "a", CCFI_SYMBOL (CCFI_INDEX_FAILED));
  std::string add_base = "addq\t" + base + ", " + target;
  if (ix86_cmodel == CM_LARGE || ix86_cmodel == CM_LARGE_PIC)
    {
      /* The table's address is a sum, and no register is free to hold it.  */
      std::string here = fresh_label ();
      std::string near_part = "leaq\t" + here + "(%%rip), " + base;
      code.line (here + ":")
	  .line (near_part)
	  .line ("leaq\t(" + base + "," + target + ",8), " + target)
	  .line ("movabsq\t$" + name + " - " + here + ", " + base)
	  .move ("(" + base + "," + target + ")", target);
      if (relative)
	code.line (add_base).line (near_part).line (add_base);
    }
  else if (relative)
    code.line ("leaq\t" + name + "(%%rip), " + base)
	.line ("movslq\t(" + base + "," + target + ",4), " + target)
	.line (add_base);
  else
    code.move (name + "(," + target + ",8)", target);
}

/* What a goto looks for, and how far from its target.  */
struct label_mark
{
  uint32_t number;
  int offset;
};

/* Return the endbr64 that LABEL starts with, or else LABEL.  */
rtx_insn *
landing_of (rtx_insn *label)
{
  rtx_insn *next = NEXT_INSN (label);
  return next && NONJUMP_INSN_P (next)
		 && GET_CODE (PATTERN (next)) == UNSPEC_VOLATILE
		 && XINT (PATTERN (next), 1) == UNSPECV_NOP_ENDBR
	     ? next
	     : label;
}

/* The code must be the same each time, so the number comes from the name.  */
label_mark
mark_labels (tree fndecl)
{
  const int endbr_size = 4;
  const char *name = IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (fndecl));
  label_mark mark = { CCFI_GOTO_LABEL
			  + (ccfi_name_hash (name) + DECL_SOURCE_LINE (fndecl))
				% CCFI_GOTO_LABELS,
		      CCFI_RECHECK_TYPE_OFFSET };
  std::set<rtx_insn *> labels;
  for (rtx_insn *label : forced_labels)
    if (LABEL_P (label))
      labels.insert (label);
  bool padded = std::any_of (labels.begin (), labels.end (),
			     [] (rtx_insn *x) { return landing_of (x) != x; });
  for (rtx_insn *label = get_insns (); label; label = NEXT_INSN (label))
    if (labels.count (label))
      insert_after (landing_of (label), UNKNOWN_LOCATION, [&] {
	assembly code;
	if (padded && landing_of (label) == label)
	  code.line (".nops " + std::to_string (endbr_size));
	code.announce (mark.number).emit ();
      });
  mark.offset += padded ? endbr_size : 0;
  return mark;
}

std::string
low_half (unsigned regno)
{
  std::string name = reg_names[regno];
  return LEGACY_INT_REGNO_P (regno) ? "%%e" + name : "%%" + name + "d";
}

/* The number itself must not be among these bytes.  */
void
add_label_test (assembly &code, const dispatch &jump, label_mark mark)
{
  std::string sum = low_half (jump.scratch);
  code.line ("movl\t$-" + std::to_string (mark.number) + ", " + sum)
      .line ("addl\t" + operand ({ jump.target, mark.offset }) + ", " + sum);
  add_miss (code, jump, "ne", CCFI_SYMBOL (CCFI_GOTO_MISSED));
}

const pass_data jump_text_pass_data
    = describe_pass (RTL_PASS, "ccfi-jump-text", PROP_rtl);

class jump_text_pass final : public rtl_opt_pass
{
public:
  jump_text_pass () : rtl_opt_pass (jump_text_pass_data, g)
  {
  }

  unsigned
  execute (function *fn) override
  {
    std::vector<dispatch> dispatches = find_dispatches ();
    if (dispatches.empty ())
      return 0;
    table_jumps jumps = find_table_jumps ();
    std::optional<label_mark> mark;
    for (const dispatch &jump : dispatches)
      {
	assembly code;
	if (!jump.table.length)
	  {
	    if (!mark)
	      mark = mark_labels (fn->decl);
	    add_label_test (code, jump, *mark);
	  }
	else if (rtx_insn *user = user_of (jump, jumps))
	  add_look_up (code, jump, user);
	code.reads (jump.target).sets (jump.target);
	code.clobbers (jump.scratch).clobbers (FLAGS_REG);
	insert_after (jump.insn, INSN_LOCATION (jump.insn),
		      [&] { code.emit (); });
      }
    /* Not before, since user_of stops at them.  */
    for (const dispatch &jump : dispatches)
      remove_insn (jump.insn);
    return 0;
  }
};

} // namespace

opt_pass *
make_jump_text_pass ()
{
  return new jump_text_pass;
}

} // namespace ccfi
