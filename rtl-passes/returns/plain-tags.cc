/* A program signs few distinct pairs of a return address and its slot.  So a
   function first looks for its tag in libccfi's cache, which abi.h describes:

	movq %xmm11, %r10		# The return address.
	leal slot(,%r10,8), %r11d	# Its entry.
	...
	xorq 8(%r10), %r11
	cmpq (%r10), %r11
	jne  miss			# That calls the vault.
	movq %r11, tag

   Only signing is spared.  Each check still computes the MAC, so the cache is
   trusted with nothing.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/returns/plain-tags.h"

#include "plugin/function-record.h"
#include "rtl-passes/assembly.h"
#include "rtl-passes/counting.h"
#include "rtl-passes/returns/blocks.h"
#include "rtl-passes/returns/frame.h"

/* clang-format off */
#include "cfghooks.h"
#include "predict.h"
/* clang-format on */

namespace ccfi
{
namespace
{

/* Leave the tag in r11 and set the zero flag, if the cache has it.  */
void
emit_probe (unsigned source, frame_slot slot)
{
  std::string place = std::to_string (slot.offset) + "(%%rsp";
  assembly ()
      .line ("leal\t" + place + "), %%r11d")
      .line ("shlq\t$32, %%r11")
      .move (operand (source), operand (R10_REG))
      .line ("addq\t%%r10, %%r11")
      .line ("leal\t" + place + ",%%r10,8), %%r10d")
      .line ("movzwl\t%%r10w, %%r10d")
      .line (
	  "addq\t" CCFI_SYMBOL (CCFI_SYSV_TAG_CACHE) "@GOTPCREL(%%rip), %%r10")
      .line ("xorq\t8(%%r10), %%r11")
      .line ("cmpq\t(%%r10), %%r11")
      .reads (source)
      .clobbers (R10_REG)
      .sets (FLAGS_REG)
      .sets (R11_REG)
      .emit ();
}

void
emit_call (unsigned source, frame_slot slot)
{
  unsigned carrier = selected_abi ().carrier ();
  assembly code;
  if (source != carrier)
    code.line ("movaps\t" + operand (source) + ", " + operand (carrier))
	.clobbers (carrier);
  code.line ("leal\t" + operand (slot) + ", %%r10d")
      .call (CCFI_SYMBOL (CCFI_SYSV_SIGN_PLAIN))
      .reads (source)
      .sets (R11_REG);
  for (unsigned regno : { R10_REG, XMM13_REG, XMM14_REG, FLAGS_REG })
    code.clobbers (regno);
  code.emit ();
}

} // namespace

bool
choose_plain_tag (const_hard_reg_set live,
		  const std::vector<function_exit> &exits)
{
  auto has_room = [] (const function_exit &exit) {
    return exit.tag_holder () != selected_abi ().carrier ();
  };
  current_record ().has_plain_tag
      = !pinned_p () && can_sign_inside_p ()
	&& return_slot_in_frame ().base == SP_REG
	&& !TEST_HARD_REG_BIT (used_registers (), BP_REG)
	&& scratch_p (R10_REG, live) && scratch_p (R11_REG, live)
	&& !TEST_HARD_REG_BIT (live, FLAGS_REG)
	&& std::all_of (exits.begin (), exits.end (), has_room);
  return current_record ().has_plain_tag;
}

rtx_insn *
sign_plainly (rtx_insn *place, unsigned source, location_t location)
{
  auto append = [location] (rtx_insn *after, auto emit) {
    return emit_insn_after (sequence_of (location, emit), after);
  };
  basic_block bb = BLOCK_FOR_INSN (place);
  frame_slot slot = return_slot_in_frame ();
  bool probes = optimize_bb_for_speed_p (bb);
  rtx_insn *probe = append (place, [&] {
    emit_return_count ();
    if (probes)
      emit_probe (source, slot);
  });
  rtx_insn *call = append (probe, [&] { emit_call (source, slot); });
  rtx_insn *save = append (call, [] {
    assembly ()
	.move (operand (R11_REG), operand (tag_slot ()))
	.reads (R11_REG)
	.emit ();
  });
  if (probes)
    skip_if_zero (probe, call, profile_probability::very_likely ());
  return save;
}

} // namespace ccfi
