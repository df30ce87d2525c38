/* "ccfi-jumps" keeps a switch or a computed goto to its own targets.  GCC may
   read an index again after its bounds check, leave that check out, or keep
   the table's address where a callee saves it.  So one asm, which nothing can
   come between, does all of the look-up:

     before:  movslq (%rbx,%rax,4), %rax    after:  cmp $LAST, %r11
	      add %rbx, %rax			    ja miss
	      jmp *%rax				    lea TABLE(%rip), %rax
						    movslq (%rax,%r11,4), %r11
						    add %rax, %r11
						    jmp *%r11

   A label's address is a void * like any other, and has no tag.  So each label
   starts with a number of its function's, and a goto looks for that:

     before:  jmp *%rax			    after:  mov $-NUMBER, %eax
						    add 3(%r11), %eax
	      ...				    jne miss
	label:					    jmp *%r11
					      label: nopl NUMBER(%rax)

   The pass runs before "vregs", while the look-up is as "expand" made it.  It
   leaves the asms empty, for "ccfi-jump-text" to fill: GCC then still copies a
   goto to each of its users.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/jumps.h"

#include "plugin/passes.h"
#include "rtl-passes/assembly.h"

/* clang-format off */
#include "insn-config.h"
#include "recog.h"
#include "explow.h"
#include "expr.h"
#include "rtl-iter.h"
/* clang-format on */

namespace ccfi
{
namespace
{

/* Of the second input, by which our asms are known.  GCC ignores the name.  */
const char our_constraint[] = "n#ccfi";

/* Return a place for a jump's target that cannot be spilled.  A register that
   the function names may be a variable's.  */
rtx
target_register ()
{
  HARD_REG_SET named = {};
  subrtx_iterator::array_type storage;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn))
      FOR_EACH_SUBRTX (part, storage, PATTERN (insn), NONCONST)
	if (*part && REG_P (*part) && HARD_REGISTER_P (*part))
	  SET_HARD_REG_BIT (named, REGNO (*part));
  unsigned regno = dead_general_register (named);
  return regno == INVALID_REGNUM ? gen_reg_rtx (DImode)
				 : gen_rtx_REG (DImode, regno);
}

/* Have JUMP go to TARGET, which an empty asm makes from VALUE.  */
void
put_asm_before (rtx_insn *jump, rtx target, rtx value, table_name table)
{
  auto emit = [&] {
    emit_move_insn (target, value);
    rtvec inputs
	= gen_rtvec (3, target, GEN_INT (table.label), GEN_INT (table.length));
    auto constraint = [] (const char *text) {
      return gen_rtx_ASM_INPUT_loc (DImode, text, UNKNOWN_LOCATION);
    };
    rtvec constraints = gen_rtvec (
	3, constraint ("0"), constraint (our_constraint), constraint ("n"));
    rtvec labels = rtvec_alloc (0);
    auto output = [&] (rtx place, int index) {
      rtx body = gen_rtx_ASM_OPERANDS (DImode, "", "=r", index, inputs,
				       constraints, labels, UNKNOWN_LOCATION);
      MEM_VOLATILE_P (body) = 1;
      return gen_rtx_SET (place, body);
    };
    rtx flags = gen_rtx_CLOBBER (VOIDmode, gen_rtx_REG (CCmode, FLAGS_REG));
    emit_insn (gen_rtx_PARALLEL (
	VOIDmode, gen_rtvec (3, output (target, 0),
			     output (gen_reg_rtx (DImode), 1), flags)));
  };
  emit_insn_before (sequence_of (INSN_LOCATION (jump), emit), jump);
  bool valid = validate_change (jump, &SET_SRC (pc_set (jump)), target, false);
  gcc_assert (valid);
}

/* Return the latest insn before USER, in its block, whose SET fits.  */
template <typename Predicate>
rtx_insn *
latest_set (rtx_insn *user, Predicate fits)
{
  rtx_insn *start = BB_HEAD (BLOCK_FOR_INSN (user));
  for (rtx_insn *insn = user; insn != start;)
    {
      insn = PREV_INSN (insn);
      if (NONJUMP_INSN_P (insn) && single_set (insn)
	  && fits (single_set (insn)))
	return insn;
    }
  return nullptr;
}

/* Return a new register, to which what EMIT returns is copied before USER.  */
template <typename Emitter>
rtx
copy_before (rtx_insn *user, Emitter emit)
{
  rtx copy = gen_reg_rtx (DImode);
  emit_insn_before (sequence_of (INSN_LOCATION (user),
				 [&] { emit_move_insn (copy, emit ()); }),
		    user);
  return copy;
}

/* Return a copy of what SUM, a part of USER, scales by 1 << SHIFT, or null. */
rtx
scaled_term (rtx_insn *user, rtx sum, int shift)
{
  rtx_code code = GET_CODE (sum);
  if ((code == MULT && XEXP (sum, 1) == GEN_INT (1 << shift))
      || (code == ASHIFT && XEXP (sum, 1) == GEN_INT (shift)))
    return copy_before (user, [&] {
      return force_operand (copy_rtx (XEXP (sum, 0)), NULL_RTX);
    });
  if (code == PLUS)
    {
      rtx term = scaled_term (user, XEXP (sum, 0), shift);
      return term ? term : scaled_term (user, XEXP (sum, 1), shift);
    }
  if (code != REG)
    return NULL_RTX;
  rtx_insn *maker = latest_set (
      user, [sum] (rtx set) { return rtx_equal_p (SET_DEST (set), sum); });
  rtx source = maker ? SET_SRC (single_set (maker)) : NULL_RTX;
  /* Where additions do the scaling, the index itself may be such a product. */
  bool doubles = source && GET_CODE (source) == PLUS
		 && rtx_equal_p (XEXP (source, 0), XEXP (source, 1));
  return source && !doubles ? scaled_term (maker, source, shift) : NULL_RTX;
}

rtx
memory_read_by (rtx set)
{
  rtx source = SET_SRC (set);
  if (UNARY_P (source))
    source = XEXP (source, 0);
  return MEM_P (source) ? source : NULL_RTX;
}

/* Return the index with which JUMP has looked in the table at LABEL.  */
rtx
index_of (rtx_insn *jump, rtx_insn *label)
{
  rtx_insn *load = latest_set (jump, memory_read_by);
  rtx entry = memory_read_by (single_set (load));
  rtx address = XEXP (entry, 0);
  int shift = exact_log2 (GET_MODE_UNIT_SIZE (GET_MODE (entry)));
  if (rtx index = scaled_term (load, address, shift))
    return index;
  return copy_before (load, [&] {
    rtx table = force_reg (DImode, gen_rtx_LABEL_REF (DImode, label));
    rtx offset = gen_rtx_MINUS (DImode, copy_rtx (address), table);
    return force_operand (gen_rtx_LSHIFTRT (DImode, offset, GEN_INT (shift)),
			  NULL_RTX);
  });
}

bool
local_goto_p (rtx_insn *jump)
{
  return computed_jump_p (jump)
	 && !find_reg_note (jump, REG_NON_LOCAL_GOTO, NULL_RTX);
}

const pass_data jumps_pass_data
    = describe_pass (RTL_PASS, "ccfi-jumps", PROP_rtl);

class jumps_pass final : public rtl_opt_pass
{
public:
  jumps_pass () : rtl_opt_pass (jumps_pass_data, g)
  {
  }

  bool
  gate (function *) override
  {
    return !seen_error ();
  }

  unsigned
  execute (function *fn) override
  {
    rtx target = NULL_RTX;
    basic_block bb;
    FOR_EACH_BB_FN (bb, fn)
      {
	rtx_insn *jump = BB_END (bb), *label = nullptr;
	if (!(tablejump_p (jump, &label, nullptr) || local_goto_p (jump))
	    || !(protections_at (INSN_LOCATION (jump)) & CCFI_PROTECT_FPTR))
	  continue;
	if (!target)
	  target = target_register ();
	if (label)
	  put_asm_before (jump, target, index_of (jump, label),
			  table_of (jump));
	else
	  put_asm_before (jump, target, SET_SRC (pc_set (jump)), {});
      }
    /* For the labels of tables, which we may have named again.  */
    if (target)
      rebuild_jump_labels (get_insns ());
    return 0;
  }
};

} // namespace

table_name
table_of (const rtx_insn *jump)
{
  rtx_insn *label;
  rtx_jump_table_data *table;
  if (!tablejump_p (jump, &label, &table))
    return {};
  return { CODE_LABEL_NUMBER (label), GET_NUM_ELEM (table->get_labels ()) };
}

bool
jump_asm_p (const rtx_insn *insn)
{
  rtx body = NONJUMP_INSN_P (insn) ? extract_asm_operands (PATTERN (insn))
				   : NULL_RTX;
  return body && ASM_OPERANDS_INPUT_LENGTH (body) == 3
	 && !strcmp (ASM_OPERANDS_INPUT_CONSTRAINT (body, 1), our_constraint);
}

opt_pass *
make_jumps_pass ()
{
  return new jumps_pass;
}

} // namespace ccfi
