/* Telling an unwinder that the caller's registers are in a ucontext_t.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_CONTEXT_FRAMES_H
#define CCFI_CONTEXT_FRAMES_H

#include "libccfi/wrappers/signal-context.h"

/* clang-format off */
/* DWARF for the address rsp + OFFSET.  */
#define ABOVE_RSP(offset) 0x77, ((offset) & 0x7f) | 0x80, (offset) >> 7
#define DW_CFA_def_cfa_expression 0x0f
#define DW_CFA_expression 0x10
#define DW_OP_deref 0x06

	/* The interrupted registers are in a context at rsp + DISTANCE.  */
	.macro context_at distance
	.cfi_escape DW_CFA_def_cfa_expression, 4, \
		ABOVE_RSP (\distance + CCFI_CONTEXT_RSP), DW_OP_deref
	.set .Lplace, \distance + CCFI_CONTEXT_R8
	.irp column, 8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16
	.cfi_escape DW_CFA_expression, \column, 3, ABOVE_RSP (.Lplace)
	.set .Lplace, .Lplace + 8
	.endr
	.endm
/* clang-format on */

#endif
