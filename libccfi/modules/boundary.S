/* The specs link this file as begin.o before the user's objects, and as
   boundary.o after them.  The start files, the PLT, libgcc and a static libc
   then lie outside each pair of markers.  The two also go, the other way round,
   around a base library that the user names.  Linkers gather some kinds of
   functions from all objects, so each kind has a pair.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/abi.h"

#include <cet.h>

#ifdef CCFI_BEGIN
#define KIND CCFI_RECORD_OWN_CODE_BEGINS
#else
#define KIND CCFI_RECORD_OWN_CODE_ENDS
#endif

/* clang-format off */
	.macro marker pair, section
	.pushsection "\section", "ax", @progbits
	/* Identical sections could be folded.  */
	.reloc ., R_X86_64_NONE, .Lrecord\pair
.Lmarker\pair:
	/* Unwind entries show ccfi-check the order of a link that sorts code.  */
	.if \pair == 0 && KIND == CCFI_RECORD_OWN_CODE_ENDS
	.cfi_startproc
	int3
	.cfi_endproc
	.else
	int3
	.endif
	.popsection
.Lrecord\pair:
	.long KIND | 4 << CCFI_RECORD_WORDS_SHIFT | \pair << CCFI_RECORD_DETAIL_SHIFT
	.long .Lmarker\pair - ., 0, 1
	.endm

	.section CCFI_RECORDS_SECTION, "aR", @progbits
	.balign 4
.Lblock:
	.long CCFI_BLOCK_MAGIC, .Lend - .Lblock
	marker 0, .text
	marker 1, .text.unlikely
	marker 2, .text.exit
	marker 3, .text.startup
	marker 4, .text.hot
	/* The first and the last name, for --sort-section=name.  */
#ifdef CCFI_BEGIN
	marker 5, .text.0
#else
	marker 5, .text.zzzz
#endif
	.long .Lend - .Lblock
.Lend:

#ifndef CCFI_BEGIN
	/* Each object of an older interface defines this too, so that even the
	   link of a library fails.  The linker's message has the section's name. */
#define RETIRED __ccfi_objects_of_abi_sysv_and_abi_pinned_do_not_mix
	.section .rodata.rebuild_objects_of_older_ccfi, "aG", @progbits, \
	  __ccfi_retired.once, comdat
	.globl RETIRED
	.hidden RETIRED
RETIRED:

#ifdef __CCFI_PINNED__
	/* So that ld.so accepts a library of nothing but assembly or data.  */
	.section .note.ccfi, "a", @note
	.balign 4
	.long 2f - 1f, 12, CCFI_NOTE_UNIT
1:	.asciz CCFI_NOTE_OWNER
2:	.balign 4
	.long CCFI_UNIT_PINNED, 0, CCFI_INTERFACE_VERSION
#endif
#endif

	.section .note.GNU-stack, "", @progbits
/* clang-format on */
