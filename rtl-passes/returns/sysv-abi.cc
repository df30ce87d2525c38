/* The return sequences of abi=sysv, which call into the vault.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/function-record.h"
#include "rtl-passes/assembly.h"

/* clang-format off */
#include "regs.h"
#include "function-abi.h"
/* clang-format on */

namespace ccfi
{
namespace
{

const unsigned vault_input = XMM15_REG;
const unsigned vault_output = XMM14_REG;
const unsigned vault_scratch = XMM13_REG;
const unsigned quick_tag = R9_REG;

/* An ms_abi function must preserve the vault's three registers.  It carries
   the address and the tag in xmm4, and swaps them in and out around the call
   by way of xmm5 and the 32 bytes that its caller reserves.  */
bool
ms_abi_p ()
{
  return ix86_cfun_abi () == MS_ABI;
}

const unsigned ms_carrier = XMM4_REG;

unsigned
spare_vector ()
{
  return ms_abi_p () ? XMM5_REG : vault_scratch;
}

void
call_vault_from_ms_abi (assembly &code, const char *routine)
{
  code.line ("movups\t%%xmm15, 8(%%rsp)")
      .line ("movups\t%%xmm14, 24(%%rsp)")
      .line ("movaps\t%%xmm13, %%xmm5")
      .line ("movaps\t%%xmm4, %%xmm15")
      .call (routine)
      .line ("movaps\t%%xmm14, %%xmm4")
      .line ("movaps\t%%xmm5, %%xmm13")
      .line ("movups\t24(%%rsp), %%xmm14")
      .line ("movups\t8(%%rsp), %%xmm15")
      .reads (ms_carrier)
      .sets (ms_carrier)
      .clobbers (XMM5_REG);
}

assembly
call_vault (const char *routine, const_hard_reg_set live)
{
  assembly code;
  code.borrow_r11 (live);
  if (ms_abi_p ())
    call_vault_from_ms_abi (code, routine);
  else
    code.call (routine)
	.reads (vault_input)
	.sets (vault_output)
	.clobbers (vault_scratch);
  return code.reads (BP_REG);
}

bool
quick_check_fits_p (const_hard_reg_set live)
{
  return !ms_abi_p () && scratch_p (quick_tag, live)
	 && scratch_p (R10_REG, live) && scratch_p (R11_REG, live);
}

void
emit_quick_check (const_hard_reg_set live)
{
  assembly code;
  if (current_record ().has_plain_tag)
    code.call (CCFI_SYMBOL (CCFI_SYSV_CHECK_PLAIN));
  else
    code.call (CCFI_SYMBOL (CCFI_SYSV_CHECK_RETURN)).reads (BP_REG);
  /* For "ccfi-last-check".  */
  if (scratch_p (R8_REG, live))
    code.clobbers (R8_REG);
  code.reads (quick_tag)
      .clobbers (R10_REG)
      .clobbers (R11_REG)
      .clobbers (vault_scratch)
      .clobbers (vault_output)
      .clobbers (FLAGS_REG)
      .emit ();
}

class sysv_abi final : public return_abi
{
public:
  const char *
  module_start () const override
  {
    return CCFI_SYMBOL (CCFI_SYSV_MODULE_START);
  }

  bool
  claims_register_p (unsigned regno) const override
  {
    return ms_abi_p () ? regno == XMM4_REG || regno == XMM5_REG
		       : regno >= XMM12_REG && regno <= XMM15_REG;
  }

  unsigned
  carrier () const override
  {
    return ms_abi_p () ? ms_carrier : vault_input;
  }

  /* No argument or result travels in it, and it is no spare register.  */
  unsigned
  last_resort () const override
  {
    return XMM12_REG;
  }

  void
  emit_sign (const_hard_reg_set live) const override
  {
    call_vault (CCFI_SYMBOL (CCFI_SYSV_SIGN_RETURN), live).emit ();
  }

  void
  emit_save_tag (frame_slot slot) const override
  {
    unsigned tag = ms_abi_p () ? ms_carrier : vault_output;
    assembly code;
    code.move (operand (tag), code.reach (slot, spare_vector ()))
	.reads (tag)
	.emit ();
  }

  unsigned
  tag_holder (const_hard_reg_set busy) const override
  {
    return quick_check_fits_p (busy) ? quick_tag : carrier ();
  }

  void
  emit_fetch_tag (frame_slot slot, unsigned holder) const override
  {
    assembly code;
    code.move (code.reach (slot, spare_vector ()), operand (holder))
	.sets (holder)
	.emit ();
  }

  bool
  emit_check (unsigned holder, const_hard_reg_set live) const override
  {
    if (holder == quick_tag)
      emit_quick_check (live);
    else
      call_vault (CCFI_SYMBOL (CCFI_SYSV_CAREFUL_CHECK_RETURN), live)
	  .clobbers (FLAGS_REG)
	  .emit ();
    return false;
  }

  unsigned
  keeper () const override
  {
    return XMM11_REG;
  }

  /* With SSE2 alone, since mode=off runs on any processor.  */
  void
  emit_keep_rbp () const override
  {
    assembly ()
	.move (operand (BP_REG), operand (vault_scratch))
	.line ("punpcklqdq\t" + operand (vault_scratch) + ", "
	       + operand (keeper ()))
	.reads (BP_REG)
	.reads (keeper ())
	.sets (keeper ())
	.clobbers (vault_scratch)
	.emit ();
  }

  void
  emit_late_sign (frame_slot slot, const_hard_reg_set live) const override
  {
    HARD_REG_SET busy = live;
    SET_HARD_REG_BIT (busy, R10_REG);
    assembly code;
    code.borrow_r11 (busy);
    code.line ("leaq\t" + operand (slot) + ", %%r10")
	.call (CCFI_SYMBOL (CCFI_SYSV_LATE_SIGN_RETURN))
	.reads (slot.base)
	.reads (keeper ())
	.sets (vault_output)
	.clobbers (vault_scratch)
	.clobbers (R10_REG)
	.emit ();
  }

  size_t
  most_signing_sites () const override
  {
    return 8;
  }
};

} // namespace

const return_abi &
sysv_returns ()
{
  static const sysv_abi sysv{};
  return sysv;
}

} // namespace ccfi
