/* Stacks for the runtime's slow work.  A handler's alternate stack may have
   room for the stock program's frames, and for no more.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SPARE_STACK_H
#define CCFI_SPARE_STACK_H

/* What a slow path may need.  */
#define CCFI_STACK_ROOM 4096

#ifdef __ASSEMBLER__

/* clang-format off */
	/* Call FUNCTION, on a spare stack if this one is about to end.  Changes
	   r10 and r11 before the call.  */
	.macro call_with_room function
	cmpb $0, ccfi_stack_floor_known(%rip)
	jne .Lmeasure\@
	call \function
	jmp .Lcalled\@
.Lmeasure\@:
	lea \function(%rip), %r11
	call ccfi_call_with_room
.Lcalled\@:
	.endm
/* clang-format on */

#else

#include "libccfi/support/runtime.h"

/* Call WORK with all signals blocked, and on a spare stack if one is free.  */
void ccfi_on_spare_stack (void (*work) (const void *), const void *data);

/* Return TEST's verdict on VALUE, from a spare stack if this one is about to
   end.  */
bool ccfi_test_with_room (bool (*test) (uintptr_t), uintptr_t value);

/* This thread is on an alternate stack that ends at FLOOR.  */
void ccfi_note_stack_floor (uintptr_t floor);

#endif /* !__ASSEMBLER__ */
#endif
