/* The return sequences of abi=pinned: AES-128 inline, with the round keys in
   xmm5 to xmm15 and the block in xmm4.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/assembly.h"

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
      .reads (block)
      .reads (BP_REG)
      .sets (block);
}

/* Move the low half of xmm4 to SLOT, or from it unless STORE.  A frame of
   gigabytes takes r11, which waits in the high half.  */
void
emit_tag_move (frame_slot slot, bool store)
{
  assembly code;
  bool near = slot.offset == static_cast<int32_t> (slot.offset);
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
  emit_sign (const_bitmap) const override
  {
    assembly code;
    add_mac (code).emit ();
  }

  void
  emit_save_tag (frame_slot slot) const override
  {
    emit_tag_move (slot, true);
  }

  void
  emit_fetch_tag (frame_slot slot) const override
  {
    emit_tag_move (slot, false);
  }

  /* A tag is no secret, so it may wait in memory while xmm4 is busy.  */
  void
  emit_check (const_bitmap live) const override
  {
    assembly code;
    code.move (operand (block), operand (tag_in_red_zone))
	.move (operand (return_slot), operand (block));
    add_mac (code)
	.require_equal (block, operand (tag_in_red_zone), live)
	.emit ();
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
