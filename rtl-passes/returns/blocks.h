/* Walking and reshaping the blocks of the function that is being compiled.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_BLOCKS_H
#define CCFI_BLOCKS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* A set of the blocks that exist when it is made.  */
class block_set
{
public:
  block_set () : m_members (last_basic_block_for_fn (cfun))
  {
  }

  bool
  has (const_basic_block bb) const
  {
    return m_members[bb->index];
  }

  /* Return whether BB is new.  */
  bool add (const_basic_block bb);

  /* Add START and the blocks that it leads to, but for those of AVOIDED.  */
  void add_after (basic_block start, const block_set *avoided = nullptr);

  /* Add START and the blocks that lead to it.  */
  void add_before (basic_block start);

private:
  std::vector<bool> m_members;
};

/* Return the blocks from which the function can return.  */
block_set returning_blocks ();

/* Return the hard registers that INSN, or what follows it, needs.  */
HARD_REG_SET live_before (rtx_insn *insn);

/* Move INSN and the rest of its block to a new block, and return that.  */
basic_block split_before (rtx_insn *insn);

/* End FROM, which falls through, with a jump to TO on the CONDITION EQ or NE.
 */
void jump_if (rtx_code condition, basic_block from, basic_block to,
	      profile_probability likelihood);

/* Jump from TEST to just after LAST, if it has set the zero flag.  */
void skip_if_zero (rtx_insn *test, rtx_insn *last,
		   profile_probability likelihood);

} // namespace ccfi

#endif
