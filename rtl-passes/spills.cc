/* "ccfi-spills" checks a pointer again if it has left the registers since its
   check.

     before:  call __ccfi_load_function     after:  call __ccfi_load_function
	      mov %rax, 8(%rsp)                     mov %rax, 8(%rsp)
	      ...                                   ...
	      call *8(%rsp)                         mov 8(%rsp), %r11
						    call __ccfi_recheck_xmm
						    nopl TYPE(%rax)
						    call *%r11

   "ccfi-settle" has seen to the calls that GIMPLE shows.  This is for what
   came later: spills, constants that were hoisted out of a loop, and library
   calls such as __tls_get_addr, across which a callee may save any register.
   Such a pointer also loses the right to be signed, or handed to another file,
   with no check.  There a constant is just loaded again.

   It runs before "alignments", when nothing moves any more: even "sched2"
   lifts a constant over a call.

   To tell direct calls from others it needs their REG_CALL_DECL notes.
   "ccfi-settle" asks for those, until "ccfi-callees".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "gimple-passes/mark/slots.h"
#include "plugin/function-record.h"
#include "plugin/gcc-changes.h"
#include "plugin/hashes.h"
#include "plugin/inline-tests.h"
#include "plugin/passes.h"
#include "plugin/routines.h"
#include "rtl-passes/assembly.h"
#include "rtl-passes/intact-registers.h"
#include "rtl-passes/light-calls.h"
#include "rtl-passes/returns/frame.h"

/* clang-format off */
#include "calls.h"
#include "insn-config.h"
#include "recog.h"
#include "rtl-iter.h"
/* clang-format on */

namespace ccfi
{
namespace
{

/* Return the place that the call INSN goes to, if the source called through a
   pointer.  GCC may also put a known function's address in a register.  */
rtx *
indirect_target (rtx_insn *insn)
{
  rtx note = find_reg_note (insn, REG_CALL_DECL, NULL_RTX);
  return note && !XEXP (note, 0)
	     ? &XEXP (XEXP (get_call_rtx_from (insn), 0), 0)
	     : nullptr;
}

/* Return the routine that keeps all of CALL's vector arguments.  */
const char *
recheck_routine (rtx_insn *call)
{
  const char *name = CCFI_SYMBOL (CCFI_RECHECK_XMM);
  for (rtx link = CALL_INSN_FUNCTION_USAGE (call); link; link = XEXP (link, 1))
    {
      subrtx_iterator::array_type storage;
      FOR_EACH_SUBRTX (part, storage, XEXP (link, 0), NONCONST)
	if (REG_P (*part))
	  {
	    poly_uint16 size = GET_MODE_SIZE (GET_MODE (*part));
	    if (known_gt (size, GET_MODE_SIZE (OImode)))
	      return CCFI_SYMBOL (CCFI_RECHECK_ZMM);
	    if (known_gt (size, GET_MODE_SIZE (TImode)))
	      name = CCFI_SYMBOL (CCFI_RECHECK_YMM);
	  }
    }
  return name;
}

/* Return the hash of the type of CALL.  GCC forgets that where it merges calls
   of several.  */
uint32_t
type_of (rtx_insn *call)
{
  tree callee = MEM_EXPR (XEXP (get_call_rtx_from (call), 0));
  if (!callee)
    return CCFI_ANY_TYPE;
  return called_type_hash (TREE_TYPE (callee));
}

/* Return the check of CALL's target in r11.  Fast code first tries its label,
   unless r10 has a static chain.  */
assembly
target_check (rtx_insn *call)
{
  uint32_t type = type_of (call);
  bool by_label = fast_at (INSN_LOCATION (call)) && type != CCFI_ANY_TYPE
		  && !find_regno_fusage (call, USE, R10_REG);
  /* Numbered labels would capture those of the program's own asms.  */
  const std::string miss = ".Lccfi_miss%=", hit = ".Lccfi_hit%=";
  assembly check;
  if (by_label)
    check.line (label_test_lines (type, operand (R11_REG), miss))
	.line ("jmp\t" + hit)
	.line (miss + ":")
	.clobbers (R10_REG);
  check.call (recheck_routine (call)).announce (type);
  if (by_label)
    check.line (hit + ":");
  return check.reads (R11_REG).sets (R11_REG).clobbers (FLAGS_REG);
}

/* No argument travels in r11, and no callee keeps it.  */
void
recheck_target (rtx_insn *call, rtx *target)
{
  rtx checked = gen_rtx_REG (DImode, R11_REG);
  rtx spilled = *target;
  auto emit = [&] {
    if (!rtx_equal_p (spilled, checked))
      emit_insn (gen_rtx_SET (checked, copy_rtx (spilled)));
    if (SIBLING_CALL_P (call))
      emit_unwind_restores ();
    target_check (call).emit ();
  };
  emit_insn_before (sequence_of (INSN_LOCATION (call), emit), call);

  /* A tail call by way of memory has a pattern of its own.  */
  rtx body = PATTERN (call);
  if (SIBLING_CALL_P (call) && GET_CODE (body) == PARALLEL && MEM_P (spilled))
    validate_change (call, &PATTERN (call), XVECEXP (body, 0, 0), true);
  validate_change (call, target, checked, true);
  bool valid = apply_change_group ();
  gcc_assert (valid);

  /* The target may be one of these, which a redirection has handed back.  */
  for (tree function : current_record ().redirected)
    current_record ().addressed.push_back (function);
}

/* Return the registers in which CALL hands callbacks to another file.  */
std::vector<unsigned>
callback_registers (rtx_insn *call)
{
  std::vector<unsigned> registers;
  tree callee = MEM_EXPR (XEXP (get_call_rtx_from (call), 0));
  if (!callee || routine_of (call) != routine::none
      || !hands_over_callbacks_p (INSN_LOCATION (call), TREE_TYPE (callee),
				  DECL_P (callee) ? callee : NULL_TREE))
    return registers;

  tree type = TREE_TYPE (callee);
  CUMULATIVE_ARGS storage;
  INIT_CUMULATIVE_ARGS (storage, type, NULL_RTX, NULL_TREE, -1);
  cumulative_args_t state = pack_cumulative_args (&storage);
  if (aggregate_value_p (TREE_TYPE (type), type))
    targetm.calls.function_arg_advance (state, { ptr_type_node, true });
  for (tree list = TYPE_ARG_TYPES (type);
       list && COMPLETE_TYPE_P (TREE_VALUE (list)); list = TREE_CHAIN (list))
    {
      function_arg_info argument (TREE_VALUE (list), true);
      apply_pass_by_reference_rules (&storage, argument);
      if (function_pointer_type_p (TREE_VALUE (list)))
	if (rtx place = targetm.calls.function_arg (state, argument);
	    place && REG_P (place) && find_reg_fusage (call, USE, place))
	  registers.push_back (REGNO (place));
      targetm.calls.function_arg_advance (state, argument);
    }
  return registers;
}

/* Load the argument REGNO of CALL again if it is a known ADDRESS; if not, have
   it checked.  */
void
mend_callback (rtx_insn *call, unsigned regno, known_address address)
{
  auto emit = [&] {
    if (address)
      {
	address.emit_load (regno);
	return;
      }
    if (SIBLING_CALL_P (call))
      emit_unwind_restores ();
    std::string swap = "xchgq\t" + operand (regno) + ", " + operand (R11_REG);
    assembly ()
	.line (swap)
	.call (recheck_routine (call))
	.announce (CCFI_ANY_TYPE)
	.line (swap)
	.reads (regno)
	.sets (regno)
	.clobbers (FLAGS_REG)
	.emit ();
  };
  emit_insn_before (sequence_of (INSN_LOCATION (call), emit), call);
}

/* The integers that registers have, by copies within one block.  */
class block_constants
{
public:
  rtx
  in (unsigned regno) const
  {
    return m_values[regno];
  }

  void
  step (rtx_insn *insn)
  {
    rtx set = CALL_P (insn) ? NULL_RTX : single_set (insn);
    rtx value = set && REG_P (SET_DEST (set)) ? constant_of (set) : NULL_RTX;
    HARD_REG_SET written;
    find_all_hard_reg_sets (insn, &written, true);
    for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
      if (TEST_HARD_REG_BIT (written, regno))
	m_values[regno] = NULL_RTX;
    if (value)
      m_values[REGNO (SET_DEST (set))] = value;
  }

private:
  rtx
  constant_of (rtx set) const
  {
    rtx source = SET_SRC (set);
    if (CONST_INT_P (source))
      return source;
    bool whole = GET_MODE (SET_DEST (set)) == DImode;
    return whole && REG_P (source) ? in (REGNO (source)) : NULL_RTX;
  }

  rtx m_values[FIRST_PSEUDO_REGISTER] = {};
};

/* Where a call to one of the routines that sign has its arguments.  */
struct store_registers
{
  unsigned value;
  unsigned access;
};

/* The store CALL must not trust the value as it is.  Load that again if it is
   a known ADDRESS; if not, have it checked.  */
bool
mend_store (rtx_insn *call, store_registers arguments, known_address address,
	    const block_constants &constants)
{
  unsigned access_regno = arguments.access;
  rtx access = constants.in (access_regno);
  if (access && ccfi_domain_of (INTVAL (access)) == CCFI_DOMAIN_OPS)
    return false;
  bool vtable
      = access && ccfi_domain_of (INTVAL (access)) == CCFI_DOMAIN_VTABLE;
  bool checked = protections_at (INSN_LOCATION (call))
		 & (vtable ? CCFI_PROTECT_VPTR : CCFI_PROTECT_FPTR);
  if ((access && !(INTVAL (access) & CCFI_ACCESS_VERIFIED))
      || !(address || checked))
    return false;
  auto emit = [&] {
    if (address)
      address.emit_load (arguments.value);
    else
      assembly ()
	  .line ("andq\t$~" + std::to_string (CCFI_ACCESS_VERIFIED) + ", "
		 + operand (access_regno))
	  .reads (access_regno)
	  .sets (access_regno)
	  .clobbers (FLAGS_REG)
	  .emit ();
  };
  emit_insn_before (sequence_of (INSN_LOCATION (call), emit), call);
  return true;
}

/* Whether the indirect CALL is known to be of a kind that its code checks.  */
bool
checked_call_p (rtx_insn *call)
{
  unsigned checked = protections_at (INSN_LOCATION (call)) & PROTECT_POINTERS;
  return checked == PROTECT_POINTERS
	 || (checked && current_record ().all_calls_checked);
}

/* Return whether CALL needed mending.  */
bool
mend (rtx_insn *call, const intact_registers &intact,
      const block_constants &constants)
{
  bool mended = false;
  for (unsigned regno : callback_registers (call))
    if (!intact.has (regno))
      {
	mend_callback (call, regno, intact.address_in (regno));
	mended = true;
      }
  if (rtx *target = indirect_target (call))
    {
      bool swapped = mended && refers_to_regno_p (R11_REG, *target);
      if (!checked_call_p (call) || (intact.determine_p (*target) && !swapped))
	return mended;
      recheck_target (call, target);
      return true;
    }
  if (mended)
    return true;
  routine which = routine_of (call);
  store_registers arguments = { SI_REG, CX_REG };
  if (which == routine::store)
    arguments = { light_argument_register (which, 1),
		  light_argument_register (which, 2) };
  return (which == routine::store || which == routine::store_method)
	 && !intact.has (arguments.value)
	 && mend_store (call, arguments, intact.address_in (arguments.value),
			constants);
}

/* Whether anything could need mending.  Most functions have nothing.  */
bool
has_call_to_mend_p ()
{
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (CALL_P (insn)
	&& (indirect_target (insn) || routine_of (insn) == routine::store
	    || routine_of (insn) == routine::store_method
	    || !callback_registers (insn).empty ()))
      return true;
  return false;
}

/* Keep cross-jumping from merging a call that always_inline has brought in
   with one that is checked otherwise.  It compares what each call uses.  */
void
set_inlined_calls_apart ()
{
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (CALL_P (insn))
      if (unsigned checked = protections_at (INSN_LOCATION (insn));
	  (checked ^ protections_of (current_function_decl))
	  & PROTECT_POINTERS)
	CALL_INSN_FUNCTION_USAGE (insn) = gen_rtx_EXPR_LIST (
	    VOIDmode, gen_rtx_USE (VOIDmode, GEN_INT (checked)),
	    CALL_INSN_FUNCTION_USAGE (insn));
}

const pass_data callees_pass_data
    = describe_pass (RTL_PASS, "ccfi-callees", PROP_rtl);

class callees_pass final : public rtl_opt_pass
{
public:
  callees_pass () : rtl_opt_pass (callees_pass_data, g)
  {
  }

  unsigned
  execute (function *) override
  {
    end_noting_callees ();
    set_inlined_calls_apart ();
    refuse_global_scratch ();
    return 0;
  }
};

const pass_data spills_pass_data
    = describe_pass (RTL_PASS, "ccfi-spills", PROP_rtl);

class spills_pass final : public rtl_opt_pass
{
public:
  spills_pass () : rtl_opt_pass (spills_pass_data, g)
  {
  }

  bool
  gate (function *fn) override
  {
    return !seen_error () && signs_pointers_p (fn->decl);
  }

  unsigned
  execute (function *fn) override
  {
    if (!has_call_to_mend_p ())
      return 0;
    std::vector<intact_registers> at_start = intact_registers::solve (fn);
    basic_block bb;
    FOR_EACH_BB_FN (bb, fn)
      {
	intact_registers state = at_start[bb->index];
	block_constants constants;
	rtx_insn *insn;
	FOR_BB_INSNS (bb, insn)
	  {
	    if (CALL_P (insn) && mend (insn, state, constants) && dump_file)
	      fprintf (dump_file, "call %d: its pointer is checked again\n",
		       INSN_UID (insn));
	    if (!NONDEBUG_INSN_P (insn))
	      continue;
	    state.step (insn);
	    constants.step (insn);
	  }
      }
    return 0;
  }
};

} // namespace

opt_pass *
make_callees_pass ()
{
  return new callees_pass;
}

opt_pass *
make_spills_pass ()
{
  return new spills_pass;
}

} // namespace ccfi
