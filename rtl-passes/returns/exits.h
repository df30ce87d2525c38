/* The checks before a return or a tail call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_EXITS_H
#define CCFI_EXITS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* The registers that hold copies, each INVALID_REGNUM if there is none.  */
struct copies
{
  unsigned return_address = INVALID_REGNUM;
  unsigned frame_pointer = INVALID_REGNUM;
  /* Whether rbp is in the high half of the first.  */
  bool rbp_above = false;
};

/* One way out.  All that it needs to know is gathered when it is made, since
   each check splits blocks.  */
class function_exit
{
public:
  explicit function_exit (rtx_insn *insn);

  /* The block that it was in.  */
  basic_block
  block () const
  {
    return m_block;
  }

  /* Whether a comparison with the keeper would leave it whole.  */
  bool has_scratch_p () const;

  /* Return the register that would have the tag after the epilogue.  */
  unsigned tag_holder () const;

  /* Return a general register that the epilogue leaves alone, or
     INVALID_REGNUM.  */
  unsigned spare_register () const;

  void compare_with (const copies &held);
  void compare_with_masked_copy ();
  void check_tag ();

  /* Check the tag if the keeper is 0, else compare.  */
  void compare_or_check (const copies &held);

private:
  template <typename Emitter> rtx_insn *precede_with (Emitter emit);
  HARD_REG_SET busy_in_epilogue () const;
  unsigned fetch_tag ();
  bool add_check (unsigned holder);
  void add_comparisons (const copies &held);
  void note (const char *reference) const;

  rtx_insn *m_insn;
  basic_block m_block;
  HARD_REG_SET m_live;
};

std::vector<function_exit> find_exits ();

} // namespace ccfi

#endif
