/* The checks before a return or a tail call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "rtl-passes/returns/exits.h"

#include "rtl-passes/assembly.h"
#include "rtl-passes/counting.h"
#include "rtl-passes/returns/blocks.h"
#include "rtl-passes/returns/frame.h"
#include "rtl-passes/returns/masks.h"

/* clang-format off */
#include "cfghooks.h"
#include "cfgrtl.h"
#include "df.h"
/* clang-format on */

namespace ccfi
{
namespace
{

/* Return where EXIT's epilogue starts.  An empty one may have left no note. */
rtx_insn *
epilogue_of (rtx_insn *exit)
{
  basic_block bb = BLOCK_FOR_INSN (exit);
  for (rtx_insn *insn = exit; insn != BB_HEAD (bb); insn = PREV_INSN (insn))
    if (note_p (insn, NOTE_INSN_EPILOGUE_BEG))
      return insn;
  for (rtx_insn *insn = exit; insn != BB_HEAD (bb); insn = PREV_INSN (insn))
    gcc_assert (insn == exit || !epilogue_contains (insn));
  return exit;
}

/* Report a bad return unless each of the TESTS, which are in order just before
   NEXT, sets the zero flag.  They share one call, in a block that is unlikely
   and so goes out of line.  */
void
report_unless_zero (const std::vector<rtx_insn *> &tests, rtx_insn *next)
{
  auto emit = [] {
    assembly ().call (CCFI_SYMBOL (CCFI_RETURN_FAILED)).reads (BP_REG).emit ();
  };
  rtx_insn *report = sequence_of (INSN_LOCATION (next), emit);
  emit_insn_before (report, next);
  basic_block onward = split_before (next);
  basic_block failure = split_before (report);
  profile_probability never = profile_probability::very_unlikely ();
  jump_if (EQ, BLOCK_FOR_INSN (tests.back ()), onward, never.invert ());
  for (size_t i = tests.size () - 1; i--;)
    {
      basic_block bb = BLOCK_FOR_INSN (tests[i]);
      split_block (bb, tests[i]);
      jump_if (NE, bb, failure, never);
    }
}

} // namespace

function_exit::function_exit (rtx_insn *insn)
    : m_insn (insn), m_block (BLOCK_FOR_INSN (insn)),
      m_live (live_before (insn))
{
}

bool
function_exit::has_scratch_p () const
{
  return dead_general_register (m_live) != INVALID_REGNUM;
}

/* Return the last instruction that EMIT made.  */
template <typename Emitter>
rtx_insn *
function_exit::precede_with (Emitter emit)
{
  emit_insn_before (sequence_of (INSN_LOCATION (m_insn), emit), m_insn);
  return PREV_INSN (m_insn);
}

HARD_REG_SET
function_exit::busy_in_epilogue () const
{
  HARD_REG_SET busy = m_live;
  for (rtx_insn *insn = epilogue_of (m_insn); insn != m_insn;
       insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn))
      note_registers_of (insn, busy);
  return busy;
}

unsigned
function_exit::tag_holder () const
{
  return selected_abi ().tag_holder (busy_in_epilogue ());
}

unsigned
function_exit::spare_register () const
{
  return dead_general_register (busy_in_epilogue ());
}

/* Return its holder.  */
unsigned
function_exit::fetch_tag ()
{
  const return_abi &abi = selected_abi ();
  unsigned holder = tag_holder ();
  emit_insn_before (
      sequence_of (INSN_LOCATION (m_insn),
		   [&] { abi.emit_fetch_tag (tag_slot (), holder); }),
      epilogue_of (m_insn));
  return holder;
}

/* The frame pointer's copy is the later choice, so it is the one that may be
   a vector register; by its turn the other copy is free as a scratch.  */
void
function_exit::add_comparisons (const copies &held)
{
  std::vector<rtx_insn *> tests = { precede_with ([&] {
    assembly ()
	.compare (held.return_address, operand (return_slot), m_live)
	.emit ();
  }) };
  unsigned rbp_copy
      = held.rbp_above ? held.return_address : held.frame_pointer;
  if (rbp_copy != INVALID_REGNUM)
    tests.push_back (precede_with ([&] {
      if (held.rbp_above)
	assembly ()
	    .line ("psrldq\t$8, " + operand (rbp_copy))
	    .reads (rbp_copy)
	    .sets (rbp_copy)
	    .emit ();
      assembly ().compare (rbp_copy, operand (BP_REG), m_live).emit ();
    }));
  report_unless_zero (tests, m_insn);
}

/* Check the tag in HOLDER, and return whether that has split the block.  */
bool
function_exit::add_check (unsigned holder)
{
  bool compares = false;
  rtx_insn *last = precede_with ([&] {
    emit_return_count ();
    compares = selected_abi ().emit_check (holder, m_live);
  });
  if (compares)
    report_unless_zero ({ last }, m_insn);
  return compares;
}

void
function_exit::note (const char *reference) const
{
  if (dump_file)
    fprintf (dump_file, "exit %d: checked against %s\n", INSN_UID (m_insn),
	     reference);
}

void
function_exit::compare_with (const copies &held)
{
  precede_with (emit_unwind_restores);
  add_comparisons (held);
  note ("a copy");
}

void
function_exit::compare_with_masked_copy ()
{
  unsigned holder = spare_register ();
  emit_insn_before (
      sequence_of (INSN_LOCATION (m_insn), [&] { emit_unmask (holder); }),
      epilogue_of (m_insn));
  compare_with ({ holder });
}

void
function_exit::check_tag ()
{
  unsigned holder = fetch_tag ();
  precede_with (emit_unwind_restores);
  add_check (holder);
  note ("its tag");
}

void
function_exit::compare_or_check (const copies &held)
{
  unsigned holder = fetch_tag ();
  precede_with (emit_unwind_restores);
  HARD_REG_SET live = m_live;
  SET_HARD_REG_BIT (live, holder);
  rtx_insn *test = precede_with (
      [&] { assembly ().test_zero (held.return_address, live).emit (); });
  add_comparisons (held);

  /* The check goes between those and the exit, and they jump over it.  */
  basic_block compared = BLOCK_FOR_INSN (m_insn);
  basic_block checking = split_before (m_insn);
  if (!add_check (holder))
    split_before (m_insn);

  basic_block testing = BLOCK_FOR_INSN (test);
  split_block (testing, test);
  jump_if (EQ, testing, checking, profile_probability::unlikely ());
  redirect_edge_and_branch_force (single_succ_edge (compared),
				  BLOCK_FOR_INSN (m_insn));
  checking->count = single_pred_edge (checking)->count ();
  note ("a copy or its tag");
}

std::vector<function_exit>
find_exits ()
{
  std::vector<function_exit> exits;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (returnjump_p (insn) || (CALL_P (insn) && SIBLING_CALL_P (insn)))
      exits.emplace_back (insn);
  return exits;
}

} // namespace ccfi
