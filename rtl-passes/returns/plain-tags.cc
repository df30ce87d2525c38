/* A program signs few distinct pairs of a return address and its slot.  So a
   function first looks for its tag in libccfi's cache, which abi.h describes:

	movq (%rsp), %r10	# The return address.
	...			# r10 = its entry, r11 = what that must fit.
	xorq 8(%r10), %r11
	cmpq (%r10), %r11
	jne  miss		# That calls the vault.
	<prologue>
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

frame_slot
slot_for (address_source source)
{
  return source == address_source::slot ? return_slot
					: return_slot_in_frame ();
}

unsigned
vector_for (address_source source)
{
  return source == address_source::keeper ? selected_abi ().keeper ()
					  : selected_abi ().carrier ();
}

/* Leave the tag in r11 and set the zero flag, if the cache has it.  */
void
emit_probe (address_source source)
{
  frame_slot slot = slot_for (source);
  std::string place = std::to_string (slot.offset) + "(%%rsp";
  assembly code;
  if (source == address_source::slot)
    code.move (operand (slot), operand (R10_REG)).line ("movl\t%%esp, %%r11d");
  else
    code.move (operand (vector_for (source)), operand (R10_REG))
	.line ("leal\t" + place + "), %%r11d")
	.reads (vector_for (source));
  const std::string cache = CCFI_SYMBOL (CCFI_SYSV_TAG_CACHE);
  code.line ("shlq\t$32, %%r11")
      .line ("addq\t%%r10, %%r11")
      .line ("leal\t" + place + ",%%r10,8), %%r10d")
      .line ("andl\t$" + std::to_string (CCFI_TAG_CACHE_SPAN - 1) + ", %%r10d")
      .line ("addq\t" + cache + "@GOTPCREL(%%rip), %%r10")
      .line ("xorq\t8(%%r10), %%r11")
      .line ("cmpq\t(%%r10), %%r11")
      .clobbers (R10_REG)
      .sets (FLAGS_REG)
      .sets (R11_REG)
      .emit ();
}

void
emit_call (address_source source)
{
  assembly code;
  if (source == address_source::slot)
    code.call (CCFI_SYMBOL (CCFI_SYSV_FIRST_SIGN_PLAIN));
  else
    code.line ("leal\t" + operand (slot_for (source)) + ", %%r10d")
	.call (source == address_source::keeper
		   ? CCFI_SYMBOL (CCFI_SYSV_LATE_SIGN_PLAIN)
		   : CCFI_SYMBOL (CCFI_SYSV_SIGN_PLAIN))
	.reads (vector_for (source));
  for (unsigned regno :
       { R10_REG, XMM13_REG, XMM14_REG, XMM15_REG, FLAGS_REG })
    code.clobbers (regno);
  code.sets (R11_REG).emit ();
}

/* Whether signing in BB is frequent enough for the probe's 50 bytes.  */
bool
worth_a_probe_p (basic_block bb)
{
  profile_count calls = ENTRY_BLOCK_PTR_FOR_FN (cfun)->count;
  return optimize_bb_for_speed_p (bb)
	 && !(bb->count < calls.apply_scale (1, 16));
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

void
emit_plain_tag_save ()
{
  assembly ()
      .move (operand (R11_REG), operand (tag_slot ()))
      .reads (R11_REG)
      .emit ();
}

rtx_insn *
sign_plainly (rtx_insn *place, address_source source, location_t location)
{
  bool probes = worth_a_probe_p (BLOCK_FOR_INSN (place));
  rtx_insn *probe = insert_after (place, location, [&] {
    emit_return_count ();
    if (probes)
      emit_probe (source);
  });
  rtx_insn *call = insert_after (probe, location, [&] { emit_call (source); });
  rtx_insn *last = source == address_source::slot
		       ? call
		       : insert_after (call, location, emit_plain_tag_save);
  if (probes)
    skip_if_zero (probe, call, profile_probability::very_likely ());
  return last;
}

} // namespace ccfi
