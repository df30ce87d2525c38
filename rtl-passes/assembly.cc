/* Emitting instructions as volatile asms on hard registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/assembly.h"

/* clang-format off */
#include "emit-rtl.h"
#include "regs.h"
#include "function-abi.h"
/* clang-format on */

namespace ccfi
{
namespace
{

rtx
hard_register (unsigned regno)
{
  return gen_rtx_REG (regno == FLAGS_REG ? CCZmode : DImode, regno);
}

const char *
constraint (unsigned regno, bool output)
{
  const char *text = SSE_REGNO_P (regno)  ? "=x"
		     : regno == FLAGS_REG ? "=Bf"
					  : "=r";
  return output ? text : text + 1;
}

/* With SSE off for a function, GCC accepts no vector operand, and has no use
   of its own for the register either.  */
bool
nameable_p (unsigned regno)
{
  return TARGET_SSE2 || !SSE_REGNO_P (regno);
}

} // namespace

bool
scratch_p (unsigned regno, const_hard_reg_set live)
{
  return !TEST_HARD_REG_BIT (live, regno) && !fixed_regs[regno]
	 && crtl->abi->clobbers_full_reg_p (regno);
}

unsigned
dead_general_register (const_hard_reg_set live)
{
  for (unsigned regno : spare_registers ())
    if (GENERAL_REGNO_P (regno) && !TEST_HARD_REG_BIT (live, regno))
      return regno;
  return INVALID_REGNUM;
}

std::vector<unsigned>
spare_registers ()
{
  static const unsigned candidates[]
      = { R11_REG,   R10_REG,	R9_REG,	   R8_REG,   CX_REG,
	  SI_REG,    DI_REG,	DX_REG,	   AX_REG,   XMM15_REG,
	  XMM14_REG, XMM13_REG, XMM10_REG, XMM9_REG, XMM8_REG,
	  XMM7_REG,  XMM6_REG,	XMM5_REG,  XMM4_REG, XMM11_REG };
  std::vector<unsigned> spare;
  for (unsigned regno : candidates)
    if (!fixed_regs[regno] && !global_regs[regno]
	&& crtl->abi->clobbers_full_reg_p (regno))
      spare.push_back (regno);
  return spare;
}

std::string
operand (unsigned regno)
{
  /* GCC calls the first eight "ax" and so on.  */
  return (LEGACY_INT_REGNO_P (regno) ? "%%r" : "%%")
	 + std::string (reg_names[regno]);
}

std::string
operand (frame_slot slot)
{
  return (slot.offset ? std::to_string (slot.offset) : "") + "("
	 + operand (slot.base) + ")";
}

assembly &
assembly::line (const std::string &text)
{
  m_text += (m_text.empty () ? "" : "\n\t") + text;
  return *this;
}

assembly &
assembly::call (const char *routine)
{
  return line (std::string ("call\t*") + routine + "@GOTPCREL(%%rip)");
}

assembly &
assembly::jump (const char *routine)
{
  return line (std::string ("jmp\t*") + routine + "@GOTPCREL(%%rip)");
}

assembly &
assembly::announce (uint32_t number)
{
  return line (".byte " CCFI_RECHECK_TYPE_OPCODE "; .long "
	       + std::to_string (number));
}

assembly &
assembly::move (const std::string &from, const std::string &to)
{
  return line ("movq\t" + from + ", " + to);
}

assembly &
assembly::reads (unsigned regno)
{
  if (nameable_p (regno))
    m_inputs.push_back (regno);
  return *this;
}

assembly &
assembly::sets (unsigned regno)
{
  if (!nameable_p (regno))
    return clobbers (regno);
  m_outputs.push_back (regno);
  return *this;
}

assembly &
assembly::clobbers (unsigned regno)
{
  m_clobbers.push_back (regno);
  return *this;
}

assembly &
assembly::compare (unsigned copy, const std::string &original,
		   const_hard_reg_set live)
{
  reads (copy).reads (BP_REG).sets (FLAGS_REG);
  unsigned general = SSE_REGNO_P (copy) ? take_scratch (live) : copy;
  if (general == INVALID_REGNUM)
    /* Pair the halves of both values, and subtract within each pair.  */
    return line ("pinsrq\t$1, " + original + ", " + operand (copy))
	.line ("pshufd\t$0xd8, " + operand (copy) + ", " + operand (copy))
	.line ("phsubd\t" + operand (copy) + ", " + operand (copy))
	.line ("ptest\t" + operand (copy) + ", " + operand (copy))
	.clobbers (copy);
  if (general != copy)
    move (operand (copy), operand (general));
  return line ("cmpq\t" + operand (general) + ", " + original);
}

assembly &
assembly::test_zero (unsigned vector, const_hard_reg_set live)
{
  reads (vector).sets (FLAGS_REG);
  unsigned general = take_scratch (live);
  if (general == INVALID_REGNUM)
    return line ("ptest\t" + operand (vector) + ", " + operand (vector));
  return move (operand (vector), operand (general))
      .line ("testq\t" + operand (general) + ", " + operand (general));
}

assembly &
assembly::clear (unsigned vector)
{
  return line ("pxor\t" + operand (vector) + ", " + operand (vector))
      .sets (vector);
}

unsigned
assembly::take_scratch (const_hard_reg_set live)
{
  unsigned scratch = dead_general_register (live);
  if (scratch != INVALID_REGNUM)
    clobbers (scratch);
  else if (selected_abi ().last_resort () != INVALID_REGNUM)
    {
      borrow_r11 (live);
      scratch = R11_REG;
    }
  return scratch;
}

void
assembly::borrow_r11 (const_hard_reg_set live)
{
  unsigned dead = dead_general_register (live);
  if (dead != R11_REG)
    {
      m_r11_parked_in
	  = dead == INVALID_REGNUM ? selected_abi ().last_resort () : dead;
      move (operand (R11_REG), operand (m_r11_parked_in));
    }
  clobbers (dead == R11_REG ? R11_REG : m_r11_parked_in);
}

std::string
assembly::reach (frame_slot slot, unsigned spare)
{
  reads (slot.base);
  if (near_p (slot))
    return operand (slot);
  m_r11_parked_in = spare;
  move (operand (R11_REG), operand (spare)).clobbers (spare);
  line ("movabsq\t$" + std::to_string (slot.offset) + ", %%r11");
  return "(" + operand (slot.base) + ",%%r11)";
}

std::string
assembly::text () const
{
  return ix86_asm_dialect == ASM_INTEL
	     ? ".att_syntax\n\t" + m_text + "\n\t.intel_syntax noprefix"
	     : m_text;
}

void
assembly::emit ()
{
  if (m_r11_parked_in != INVALID_REGNUM)
    move (operand (m_r11_parked_in), operand (R11_REG));

  /* The text has offsets from rsp, so no adjustment may cross it.  */
  reads (SP_REG);
  rtvec inputs = rtvec_alloc (m_inputs.size ());
  rtvec constraints = rtvec_alloc (m_inputs.size ());
  for (size_t i = 0; i < m_inputs.size (); i++)
    {
      RTVEC_ELT (inputs, i) = hard_register (m_inputs[i]);
      RTVEC_ELT (constraints, i) = gen_rtx_ASM_INPUT_loc (
	  DImode, constraint (m_inputs[i], false), UNKNOWN_LOCATION);
    }

  const char *lines = ggc_strdup (text ().c_str ());
  rtvec labels = rtvec_alloc (0);
  auto body = [&] (machine_mode mode, const char *output, size_t index) {
    rtx operands
	= gen_rtx_ASM_OPERANDS (mode, lines, output, static_cast<int> (index),
				inputs, constraints, labels, UNKNOWN_LOCATION);
    MEM_VOLATILE_P (operands) = 1;
    return operands;
  };
  std::vector<rtx> parts;
  for (unsigned regno : m_outputs)
    {
      rtx output = hard_register (regno);
      parts.push_back (gen_rtx_SET (
	  output,
	  body (GET_MODE (output), constraint (regno, true), parts.size ())));
    }
  if (parts.empty ())
    parts.push_back (body (VOIDmode, "", 0));
  parts.push_back (gen_rtx_CLOBBER (
      VOIDmode, gen_rtx_MEM (BLKmode, gen_rtx_SCRATCH (VOIDmode))));
  for (unsigned regno : m_clobbers)
    parts.push_back (gen_rtx_CLOBBER (VOIDmode, hard_register (regno)));
  emit_insn (gen_rtx_PARALLEL (
      VOIDmode,
      gen_rtvec_v (static_cast<int> (parts.size ()), parts.data ())));
}

} // namespace ccfi
