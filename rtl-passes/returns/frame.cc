/* Preparing a frame for the protection of its return address, in two steps.

   "ccfi-return-slot" makes room for the tag:

     before:  sub $8, %rsp            after:  sub $24, %rsp

   It runs before "ira", the last moment at which a frame can grow.  Only
   after that is it known whether a leaf has a register to spare, so a leaf
   gets the room too; in the red zone it costs no instruction.  The pass also
   steers the allocator away from rbp, which a function that saves it must
   protect.

   "ccfi-shrink-wrap" runs before "pro_and_epilogue".  Where the registers of
   the signing sequence are in use, it keeps the prologue at the entry, the
   one place where they are sure to be free.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/returns/frame.h"

#include "plugin/function-record.h"
#include "plugin/gcc-changes.h"
#include "plugin/inline-tests.h"
#include "plugin/passes.h"
#include "rtl-passes/jumps.h"

/* clang-format off */
#include "emit-rtl.h"
#include "df.h"
#include "regs.h"
#include "function-abi.h"
#include "sreal.h"
/* clang-format on */

namespace ccfi
{
namespace
{

template <typename Test>
bool
any_insn_p (Test test)
{
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn) && test (insn))
      return true;
  return false;
}

/* Return why the current function's return cannot be protected, or null.  */
const char *
obstacle ()
{
  if (lookup_attribute ("naked", DECL_ATTRIBUTES (cfun->decl)))
    return "is naked";
  if (cfun->machine->func_type != TYPE_NORMAL || keeps_all_registers_p (cfun))
    return "must preserve every register";
  if (crtl->calls_eh_return)
    return "calls __builtin_eh_return";
  for (unsigned regno = FIRST_SSE_REG; TARGET_SSE && regno <= LAST_REX_SSE_REG;
       regno++)
    if (fixed_regs[regno] && selected_abi ().claims_register_p (regno))
      return pinned_p () ? "is compiled with xmm4 reserved"
			 : "is compiled with one of xmm12 to xmm15 reserved";
  return nullptr;
}

/* Whether the text of an asm calls, or reaches by itself for registers that
   may hold a copy.  Many leave those out of their clobbers, and come to no
   harm with stock GCC.  */
bool
reaches_for_registers_p (const char *text)
{
  for (const char *word :
       { "call", "rstor", "vzeroall", "xmm", "ymm", "zmm", "r10", "r11" })
    if (strstr (text, word))
      return true;
  return false;
}

/* Whether INSN may use more registers than it declares: such an asm, any basic
   asm, or the builtin for XRSTOR or one of its kin.  */
bool
opaque_asm_p (const rtx_insn *insn)
{
  rtx body = PATTERN (insn);
  if (rtx operands = extract_asm_operands (body))
    return !inline_test_p (ASM_OPERANDS_TEMPLATE (operands))
	   && reaches_for_registers_p (ASM_OPERANDS_TEMPLATE (operands));
  if (INSN_CODE (insn) >= 0)
    return strstr (get_insn_name (INSN_CODE (insn)), "rstor") != nullptr;
  if (GET_CODE (body) == PARALLEL)
    body = XVECEXP (body, 0, 0);
  return GET_CODE (body) == ASM_INPUT && *XSTR (body, 0);
}

/* Return the place OFFSET bytes above the soft register POINTER.  */
frame_slot
eliminated (int pointer, HOST_WIDE_INT offset)
{
  int base = targetm.can_eliminate (pointer, STACK_POINTER_REGNUM)
		 ? STACK_POINTER_REGNUM
		 : HARD_FRAME_POINTER_REGNUM;
  return { static_cast<unsigned> (base),
	   offset + ix86_initial_elimination_offset (pointer, base) };
}

/* Whether a call of the current function is likely to be over so soon that a
   plain tag is worth more than one register.  An asm may need them all.  */
bool
better_without_rbp_p ()
{
  const int most_instructions = 300;
  profile_count calls = ENTRY_BLOCK_PTR_FOR_FN (cfun)->count;
  sreal executed = 0;
  bool signs = false;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn))
      {
	if (extract_asm_operands (PATTERN (insn)) && !jump_asm_p (insn))
	  return false;
	signs |= CALL_P (insn) && !SIBLING_CALL_P (insn);
	executed += BLOCK_FOR_INSN (insn)->count.to_sreal_scale (calls);
      }
  return signs && executed <= most_instructions;
}

const pass_data slot_pass_data
    = describe_pass (RTL_PASS, "ccfi-return-slot", PROP_rtl);

class slot_pass final : public rtl_opt_pass
{
public:
  slot_pass () : rtl_opt_pass (slot_pass_data, g)
  {
  }

  unsigned
  execute (function *fn) override
  {
    if (!(protections_of (fn->decl) & CCFI_PROTECT_RETURN))
      return 0;
    if (const char *reason = obstacle ())
      {
	inform (DECL_SOURCE_LOCATION (fn->decl),
		"ccfi leaves the return address of %qD unprotected: it %s",
		fn->decl, reason);
	return 0;
      }
    if (EDGE_COUNT (EXIT_BLOCK_PTR_FOR_FN (fn)->preds) == 0)
      return 0;

    /* The out-of-line epilogues of -mcall-ms2sysv-xlogues return unseen.  */
    fn->machine->call_ms2sysv = false;

    rtx address = XEXP (assign_stack_local (DImode, UNITS_PER_WORD, 0), 0);
    poly_int64 offset;
    rtx base = strip_offset (address, &offset);
    gcc_assert (base == frame_pointer_rtx);
    function_record &record = current_record ();
    record.has_tag_slot = true;
    record.tag_offset = offset.to_constant ();
    record.has_opaque_asm = any_insn_p (opaque_asm_p);
    allocate_rbp_last ();
    if (optimize && !pinned_p () && !fast_p (fn->decl)
	&& better_without_rbp_p ())
      withhold_rbp ();
    return 0;
  }
};

const pass_data shrink_wrap_pass_data
    = describe_pass (RTL_PASS, "ccfi-shrink-wrap", PROP_rtl);

class shrink_wrap_pass final : public rtl_opt_pass
{
public:
  shrink_wrap_pass () : rtl_opt_pass (shrink_wrap_pass_data, g)
  {
  }

  bool
  gate (function *) override
  {
    return has_tag_slot_p () && flag_shrink_wrap;
  }

  unsigned
  execute (function *) override
  {
    /* A path with no frame keeps its copy in the carrier, which an opaque
       asm on that path could change.  */
    bool conflict = current_record ().has_opaque_asm;
    HARD_REG_SET used = used_registers ();
    for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
      conflict |= TEST_HARD_REG_BIT (used, regno)
		  && selected_abi ().claims_register_p (regno);
    if (conflict)
      suspend_shrink_wrapping ();
    return 0;
  }
};

} // namespace

bool
has_tag_slot_p ()
{
  return current_record ().has_tag_slot;
}

frame_slot
tag_slot ()
{
  return eliminated (FRAME_POINTER_REGNUM, current_record ().tag_offset);
}

frame_slot
return_slot_in_frame ()
{
  return eliminated (ARG_POINTER_REGNUM, -UNITS_PER_WORD);
}

bool
note_p (const rtx_insn *insn, insn_note kind)
{
  return NOTE_P (insn) && NOTE_KIND (insn) == kind;
}

void
note_registers_of (rtx_insn *insn, HARD_REG_SET &used)
{
  df_ref ref;
  FOR_EACH_INSN_USE (ref, insn)
    SET_HARD_REG_BIT (used, DF_REF_REGNO (ref));
  /* What a call may clobber is for changed_by to judge.  */
  FOR_EACH_INSN_DEF (ref, insn)
    if (!CALL_P (insn) || !DF_REF_FLAGS_IS_SET (ref, DF_REF_MAY_CLOBBER))
      SET_HARD_REG_BIT (used, DF_REF_REGNO (ref));
}

HARD_REG_SET
used_registers ()
{
  HARD_REG_SET used;
  CLEAR_HARD_REG_SET (used);
  any_insn_p ([&used] (rtx_insn *insn) {
    note_registers_of (insn, used);
    return false;
  });
  return used;
}

bool
has_hidden_calls_p ()
{
  return crtl->profile || ix86_current_function_calls_tls_descriptor
	 || current_record ().has_opaque_asm;
}

bool
can_sign_inside_p ()
{
  return TARGET_SSE2 && !crtl->is_leaf && !crtl->stack_realign_needed
	 && !flag_split_stack && ix86_cfun_abi () != MS_ABI
	 && !has_hidden_calls_p () && !fixed_regs[R10_REG]
	 && near_p (return_slot_in_frame ()) && near_p (tag_slot ());
}

void
emit_unwind_restores ()
{
  rtx_insn *marker = nullptr;
  for (unsigned regno = 0; regno <= LAST_REX_SSE_REG; regno++)
    if (!crtl->shrink_wrapped && !fixed_regs[regno]
	&& !crtl->abi->clobbers_full_reg_p (regno)
	&& (df_regs_ever_live_p (regno)
	    || (regno == BP_REG && frame_pointer_needed)))
      {
	if (!marker)
	  marker = emit_insn (gen_blockage ());
	RTX_FRAME_RELATED_P (marker) = 1;
	add_reg_note (marker, REG_CFA_RESTORE, gen_rtx_REG (DImode, regno));
      }
}

opt_pass *
make_return_slot_pass ()
{
  return new slot_pass;
}

opt_pass *
make_shrink_wrap_pass ()
{
  return new shrink_wrap_pass;
}

} // namespace ccfi
