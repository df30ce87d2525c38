/* The instructions with which the fast level spares itself a call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_INLINE_TESTS_H
#define CCFI_INLINE_TESTS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* An asm goto, which falls through if its test holds.  */
struct inline_test
{
  std::string text;
  std::vector<const char *> clobbers;
};

/* Its input is a function of this module, with the label for the hash TYPE. */
inline_test label_test (uint32_t type);

/* Its lines for the register TARGET, which jump to MISS and change r10.  */
std::string label_test_lines (uint32_t type, const std::string &target,
			      const std::string &miss);

/* The table of classes has its input for a class of that HASH and DEPTH.  */
inline_test class_test (uint32_t hash, uint32_t depth);

/* Nothing in the module needs tags.  It has no input.  */
inline_test no_signing_test ();

/* Whether the asm with that TEXT is one of these.  */
bool inline_test_p (const char *text);

/* Declare the symbols that those have named in the unit.  */
void finish_inline_tests ();

} // namespace ccfi

#endif
