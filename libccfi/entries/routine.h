/* Assembler macros that open and close a routine.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_ROUTINE_H
#define CCFI_ROUTINE_H

#include <cet.h>

/* clang-format off */
	.macro begin name, visibility=hidden
	.globl \name
	.type \name, @function
	.p2align 4
\name:
	.cfi_startproc
	.ifc \visibility, hidden
	.hidden \name
	.else
	_CET_ENDBR
	.endif
	.endm

	.macro end name
	.cfi_endproc
	.size \name, . - \name
	.endm
/* clang-format on */

#endif
