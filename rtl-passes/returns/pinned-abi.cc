/* The return sequences of abi=pinned: AES-128 inline, with the round keys in
   xmm5 to xmm15 and the block in xmm4.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/assembly.h"
#include "rtl-passes/returns/frame.h"

namespace ccfi
{
namespace
{

const unsigned block = XMM4_REG;

/* Below the return slot, where a signal leaves it alone.  */
const frame_slot tag_in_red_zone = { SP_REG, -UNITS_PER_WORD };

/* Turn the return address in xmm4 into its tag.  From the bottom, the block
   has 32 bits of rsp, 48 of the address and 48 of rbp; the alignment of rsp
   supplies the domain, 0.  This needs no other register and keeps the flags.
 */
assembly &
add_mac (assembly &code)
{
  return code.line ("psllq\t$16, %%xmm4")
      .line ("pinsrq\t$1, %%rbp, %%xmm4")
      .line ("pslldq\t$2, %%xmm4")
      .line ("pinsrd\t$0, %%esp, %%xmm4")
      .line (CCFI_PINNED_ROUNDS)
      .reads (BP_REG);
}

/* Move the low half of xmm4 to SLOT, or from it unless STORE.  A frame of
   gigabytes takes r11, which waits in the high half.  */
void
emit_tag_move (frame_slot slot, bool store)
{
  assembly code;
  bool near = near_p (slot);
  std::string place
      = near ? operand (slot) : "(" + operand (slot.base) + ",%%r11)";
  if (!near)
    code.line ("pinsrq\t$1, %%r11, %%xmm4")
	.line ("movabsq\t$" + std::to_string (slot.offset) + ", %%r11");
  if (store)
    code.move (operand (block), place).reads (block);
  else
    code.line ((near ? "movq\t" : "movlps\t") + place + ", %%xmm4");
  if (!near)
    code.line ("pextrq\t$1, %%xmm4, %%r11");
  code.reads (slot.base).sets (block).emit ();
}

class pinned_abi final : public return_abi
{
public:
  const char *
  module_start () const override
  {
    return CCFI_SYMBOL (CCFI_PINNED_MODULE_START);
  }

  bool
  claims_register_p (unsigned regno) const override
  {
    return regno == block;
  }

  unsigned
  carrier () const override
  {
    return block;
  }

  unsigned
  last_resort () const override
  {
    return INVALID_REGNUM;
  }

  void
  emit_sign (const_hard_reg_set) const override
  {
    assembly code;
    add_mac (code).reads (block).sets (block).emit ();
  }

  void
  emit_save_tag (frame_slot slot) const override
  {
    emit_tag_move (slot, true);
  }

  /* The comparison takes a second general register.  */
  unsigned
  tag_holder (const_hard_reg_set busy) const override
  {
    unsigned holder = dead_general_register (busy);
    if (holder == INVALID_REGNUM || !near_p (tag_slot ()))
      return block;
    HARD_REG_SET taken = busy;
    SET_HARD_REG_BIT (taken, holder);
    return dead_general_register (taken) == INVALID_REGNUM ? block : holder;
  }

  void
  emit_fetch_tag (frame_slot slot, unsigned holder) const override
  {
    if (holder == block)
      emit_tag_move (slot, false);
    else
      assembly ()
	  .move (operand (slot), operand (holder))
	  .reads (slot.base)
	  .sets (holder)
	  .emit ();
  }

  /* A tag is no secret, so it may wait in memory while xmm4 is busy.  */
  bool
  emit_check (unsigned holder, const_hard_reg_set live) const override
  {
    HARD_REG_SET busy = live;
    SET_HARD_REG_BIT (busy, holder);
    assembly code;
    if (holder == block)
      code.move (operand (block), operand (tag_in_red_zone));
    code.move (operand (return_slot), operand (block)).reads (holder);
    add_mac (code)
	.clobbers (block)
	.compare (block,
		  holder == block ? operand (tag_in_red_zone)
				  : operand (holder),
		  busy)
	.emit ();
    return true;
  }

  unsigned
  keeper () const override
  {
    return XMM3_REG;
  }

  void
  emit_keep_rbp () const override
  {
    assembly ()
	.line ("pinsrq\t$1, %%rbp, %%xmm3")
	.reads (BP_REG)
	.reads (keeper ())
	.sets (keeper ())
	.emit ();
  }

  void
  emit_late_sign (frame_slot slot, const_hard_reg_set) const override
  {
    assembly ()
	.line ("leal\t" + operand (slot) + ", %%r10d")
	.line ("movaps\t%%xmm3, %%xmm4")
	.line ("psllq\t$16, %%xmm4")
	.line ("pblendw\t$0xf0, %%xmm3, %%xmm4")
	.line ("pslldq\t$2, %%xmm4")
	.line ("pinsrd\t$0, %%r10d, %%xmm4")
	.line (CCFI_PINNED_ROUNDS)
	.reads (slot.base)
	.reads (keeper ())
	.sets (block)
	.clobbers (R10_REG)
	.emit ();
  }

  size_t
  most_signing_sites () const override
  {
    return 2;
  }
};

} // namespace

const return_abi &
pinned_returns ()
{
  static const pinned_abi pinned{};
  return pinned;
}

} // namespace ccfi
