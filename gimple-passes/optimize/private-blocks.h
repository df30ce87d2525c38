/* Blocks of the heap whose tags no check can read.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_PRIVATE_BLOCKS_H
#define CCFI_PRIVATE_BLOCKS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Whether a statement does nothing with its first argument but to write the
   tags there.  */
using writer_test = bool (*) (const gimple *);

/* Return the statements that pass WRITER_P and are given such a block that FN
   allocates.  */
std::vector<gimple *> marks_in_private_blocks (function *fn,
					       writer_test writer_p);

} // namespace ccfi

#endif
