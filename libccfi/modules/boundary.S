/* The specs link this object after a module's own code and before libgcc and
   libc.  Unwind entries stay in link order, so this one's place tells a stock
   object of the user's from the static parts of the base system.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/abi.h"

#include <cet.h>

	.text
.Lboundary:
	.cfi_startproc
	ud2
	.cfi_endproc

	.section .note.ccfi, "a", @note
	.balign 4
	.long 2f - 1f, 4, CCFI_NOTE_BOUNDARY
1:	.asciz CCFI_NOTE_OWNER
2:	.balign 4
	.long .Lboundary - .

#ifdef __CCFI_PINNED__
	/* So that ld.so accepts a library of nothing but assembly or data.  */
	.long 2f - 1f, 8, CCFI_NOTE_UNIT
1:	.asciz CCFI_NOTE_OWNER
2:	.balign 4
	.long CCFI_UNIT_PINNED, 0
#endif

	.section .note.GNU-stack, "", @progbits
