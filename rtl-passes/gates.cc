/* The first instructions of a gate.

     before:  f: ...          after:  f: lea body(%rip), %r11
					 mov $SHAPE, %r10
					 jmp *__ccfi_gate@GOTPCREL(%rip)
				   body: ...

   They are written as "final" begins the function.  So the body is compiled as
   any other, and being inside a function it is the target of no pointer.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/gates.h"

#include "plugin/notes.h"
#include "plugin/return-abi.h"
#include "plugin/secrets.h"

/* clang-format off */
#include "emit-rtl.h"
#include "regs.h"
/* clang-format on */

namespace ccfi
{
namespace
{

void
refuse (const char *reason)
{
  error_at (DECL_SOURCE_LOCATION (cfun->decl), "%qD cannot be a gate: %s",
	    cfun->decl, reason);
}

/* Return what REG, which holds some of the result, adds to the shape.  */
uint64_t
shape_of_part (rtx reg)
{
  const uint64_t word = UNITS_PER_WORD, vector = 16;
  uint64_t size = GET_MODE_SIZE (GET_MODE (reg)).to_constant ();
  if (STACK_REG_P (reg))
    return uint64_t (REG_NREGS (reg)) << CCFI_GATE_X87_BYTE * CHAR_BIT;
  if (REGNO (reg) == AX_REG)
    return size > word ? word | (size - word) << CHAR_BIT : size;
  if (REGNO (reg) == DX_REG)
    return size << CHAR_BIT;
  if (size > vector)
    refuse ("its result is a vector of more than 16 bytes");
  return size << (2 + REGNO (reg) - FIRST_SSE_REG) * CHAR_BIT;
}

/* See CCFI_GATE.  */
uint64_t
shape ()
{
  uint64_t arguments = ROUND_UP (crtl->args.size.to_constant (), 8);
  if (arguments > UINT16_MAX)
    refuse ("its arguments take 64 KiB or more");
  uint64_t found = arguments << CCFI_GATE_ARGUMENTS_SHIFT;
  rtx result = crtl->return_rtx;
  if (result && REG_P (result))
    found += shape_of_part (result);
  else if (result && GET_CODE (result) == PARALLEL)
    for (int i = 0; i < XVECLEN (result, 0); i++)
      found += shape_of_part (XEXP (XVECEXP (result, 0, i), 0));
  return found;
}

} // namespace

void
write_gate_stub (FILE *file)
{
  if (cfun->is_thunk || !gate_p (cfun->decl))
    return;
  unit_traits.has_gates = true;
  bool intel = ix86_asm_dialect == ASM_INTEL;
  fprintf (file,
	   "%2$s%4$s"
	   "\tlea .Lccfi_body%1$d(%%rip), %%r11\n"
	   "\tmovabs $%5$#" PRIx64 ", %%r10\n"
	   "\tjmp *" CCFI_SYMBOL (CCFI_GATE) "@GOTPCREL(%%rip)\n"
					     "%3$s.Lccfi_body%1$d:\n",
	   current_function_funcdef_no, intel ? "\t.att_syntax\n" : "",
	   intel ? "\t.intel_syntax noprefix\n" : "",
	   flag_cf_protection & CF_BRANCH ? "\tendbr64\n" : "", shape ());
}

} // namespace ccfi
