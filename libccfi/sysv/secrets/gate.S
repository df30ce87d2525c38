/* The ways into and out of a gate, and all the code that opens our protection
   key.  After each opening, whatever steers control is in a register, in
   read-only memory or under the key.
   SPDX-License-Identifier: MIT  */

#include "libccfi/entries/routine.h"
#include "libccfi/sysv/secrets/gates.h"
#include "libccfi/wrappers/context-frames.h"

#include <sys/syscall.h>

#define SIG_BLOCK 0
#define SIG_SETMASK 2
#define SS_DISABLE 2
#define PROT_READ_WRITE 3

#define SECRETS(field) ccfi_secrets + CCFI_SECRETS_##field(%rip)
#define FRAME(field) CCFI_FRAME_##field(%rbp)

/* These two change rax, rcx and rdx, and of PKRU only our own bits.  */
	.macro close_key
	mov SECRETS (KEY_BITS), %ecx
	jrcxz .Lno_key\@
	xor %ecx, %ecx
	rdpkru
	or SECRETS (KEY_BITS), %eax
	wrpkru
.Lno_key\@:
	.endm

	.macro open_key
	mov SECRETS (KEY_BITS), %ecx
	jrcxz .Lno_key\@
	xor %ecx, %ecx
	rdpkru
	or SECRETS (KEY_BITS), %eax
	xor SECRETS (KEY_BITS), %eax
	wrpkru
.Lno_key\@:
	.endm

	.macro park low, high, vector
	movq \low, \vector
	pinsrq $1, \high, \vector
	.endm

	.macro fetch vector, low, high
	movq \vector, \low
	pextrq $1, \vector, \high
	.endm

	.macro zero names:vararg
	.irp name, \names
	xor %\name, %\name
	.endr
	.endm

	/* Wipe all vector and mask registers, but xmm0 to xmm3, and the x87's
	   but those ecx that are in use.  */
	.macro wipe_vectors
	lea -8(%rcx), %eax
.Lpush\@:
	fldz
	inc %eax
	jnz .Lpush\@
.Lpop\@:
	fstp %st(0)
	inc %ecx
	cmp $8, %ecx
	jne .Lpop\@
	cmpl $CCFI_AVX_VECTORS, SECRETS (VECTORS)
	jb .Lsse\@
	vzeroupper
	je .Lsse\@
	.irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	vpxord %xmm\n, %xmm\n, %xmm\n
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	kxorw %k\n, %k\n, %k\n
	.endr
.Lsse\@:
	.irp n, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	xorps %xmm\n, %xmm\n
	.endr
	.endm

	.macro wipe_all_vectors
	xor %ecx, %ecx
	wipe_vectors
	.irp n, 0, 1, 2, 3
	xorps %xmm\n, %xmm\n
	.endr
	.endm

	.macro address_in register, place
	.ifb \place
	xor \register, \register
	.else
	lea \place, \register
	.endif
	.endm

	.macro signal_mask how, new, old
	mov $SYS_rt_sigprocmask, %eax
	mov $\how, %edi
	address_in %rsi, \new
	address_in %rdx, \old
	mov $8, %r10d
	syscall
	.endm

	.macro alternate_stack new, old
	mov $SYS_sigaltstack, %eax
	address_in %rdi, \new
	address_in %rsi, \old
	syscall
	.endm

	/* Point REGISTER, which has an address on a stack, at its frame.  */
	.macro find_frame register
	mov SECRETS (STACK_SIZE), %rax
	dec %rax
	or %rax, \register
	sub $CCFI_FRAME_SIZE - 1, \register
	.endm

	/* Take stack number ecx, with r11 for its frame, and set ZF.  One whose
	   gate was called from this very place has been left by a jump.  */
	.macro try_stack
	lea 1(%rcx), %r11d
	imul SECRETS (STACK_SIZE), %r11
	add SECRETS (STACKS), %r11
	sub $CCFI_FRAME_SIZE, %r11
	xor %eax, %eax
	lock cmpxchg %rsp, CCFI_FRAME_OUTER_RSP(%r11)
	je .Ltried\@
	cmp %rax, %rsp
.Ltried\@:
	.endm

#define DW_OP_breg_rbp 0x76
#define DW_OP_plus_uconst 0x23
#define DW_EH_PE_pcrel_sdata4 0x1b

	.macro frame_in_rbp
	.cfi_escape DW_CFA_def_cfa_expression, 5, DW_OP_breg_rbp, \
		CCFI_FRAME_OUTER_RSP, DW_OP_deref, DW_OP_plus_uconst, 8
	.cfi_escape DW_CFA_expression, 6, 2, DW_OP_breg_rbp, CCFI_FRAME_RBP
	.cfi_escape DW_CFA_expression, 16, 2, DW_OP_breg_rbp, CCFI_FRAME_RETURN
	.endm

	.macro no_frame
	.cfi_def_cfa %rsp, 8
	.cfi_same_value %rbp
	.cfi_offset %rip, -8
	.endm

	.section .rodata
	.balign 32
	.quad -1, -1
	/* So many bytes before this, a mask of that many starts.  */
.Lmasks:
	.quad 0, 0
.Lall_signals:
	.quad -1
.Lheld_signals:
	/* Not ILL, TRAP, BUS, FPE, SEGV, SYS and libc's two.  */
	.set .Lheld, -1
	.irp signal, 4, 5, 7, 8, 11, 31, 32, 33
	.set .Lheld, .Lheld & ~(1 << (\signal - 1))
	.endr
	.quad .Lheld
.Lno_stack:
	.quad 0, SS_DISABLE, 0

	/* The number of the stack that this thread had last.  */
	.section .tbss, "awT", @nobits
	.balign 4
	.type usual_stack, @tls_object
usual_stack:
	.zero 4

	.text
	.globl ccfi_gates_start, ccfi_gates_end
	.hidden ccfi_gates_start, ccfi_gates_end
ccfi_gates_start:

/* Until the body is called, xmm8 has it and its shape; xmm9 has rcx and rdx;
   and xmm10 the return address and its tag.  */
	begin CCFI_GATE, exported
	.cfi_personality DW_EH_PE_pcrel_sdata4, ccfi_gate_personality
.Lgate:
	jump_if_in_gate .Lplain
	cmpq $0, SECRETS (STACKS_SIZE)
	jne .Lenter
.Lplain:
	notrack jmp *%r11

.Lenter:
	park %r11, %r10, %xmm8
	park %rcx, %rdx, %xmm9
	movq (%rsp), %xmm15
	call *CCFI_SYSV_SIGN_RETURN@GOTPCREL(%rip)
	movaps %xmm15, %xmm10
	punpcklqdq %xmm14, %xmm10
	open_key
	mov SECRETS (CONTROL), %r10
	mov usual_stack@gottpoff(%rip), %rdx
	mov %fs:(%rdx), %ecx
	cmp CCFI_CONTROL_READY(%r10), %ecx
	jae .Lsearch
	try_stack
	jne .Lsearch

.Ltaken:
	mov %rbp, CCFI_FRAME_RBP(%r11)
	movq %xmm10, CCFI_FRAME_RETURN(%r11)
	mov %r11, %rbp
	frame_in_rbp
	pextrq $1, %xmm10, FRAME (TAG)
	pextrq $1, %xmm8, FRAME (SHAPE)
	.set .Lplace, CCFI_FRAME_KEPT
	.irp name, rbx, r12, r13, r14, r15
	mov %\name, .Lplace(%rbp)
	.set .Lplace, .Lplace + 8
	.endr
	movq $0, FRAME (EXCURSION)
	mov CCFI_CONTROL_CAUTIONS(%r10), %eax
	mov %eax, FRAME (CAUTIONS)
	test %eax, %eax
	jnz .Lenter_cautiously
	mov %rbp, %rsp

.Lswitched:
	pextrq $1, %xmm8, %rcx
	shr $CCFI_GATE_ARGUMENTS_SHIFT, %rcx
	jnz .Lcopy_arguments
.Lcall:
	fetch %xmm9, %rcx, %rdx
	movq %xmm8, %r11
	notrack call *%r11

	/* Keep no more than the result, and rax and rdx in xmm2.  */
	park %rax, %rdx, %xmm2
	lea .Lmasks(%rip), %rsi
	.macro mask_for byte
	movzbl CCFI_FRAME_SHAPE + \byte(%rbp), %eax
	neg %rax
	.endm
	mask_for 0
	movq (%rsi,%rax), %xmm3
	mask_for 1
	movhps (%rsi,%rax), %xmm3
	andps %xmm3, %xmm2
	.irp n, 0, 1
	mask_for (2 + \n)
	movups (%rsi,%rax), %xmm3
	andps %xmm3, %xmm\n
	.endr
	movzbl CCFI_FRAME_SHAPE + CCFI_GATE_X87_BYTE(%rbp), %ecx
	xorps %xmm3, %xmm3

	/* xmm3 is 0, or the function that gets xmm2 for arguments.  */
.Lleave:
	wipe_vectors
	zero edx, esi, edi, r8d, r9d, r10d, r11d
	cmpl $0, FRAME (CAUTIONS)
	jne .Lleave_cautiously
	mov FRAME (OUTER_RSP), %rsp
.Lswitched_back:
	mov FRAME (TAG), %r9
	mov %rbp, %r11
	mov FRAME (RBP), %rbp
	no_frame
	movq $0, CCFI_FRAME_OUTER_RSP(%r11)
	close_key
	movq %xmm3, %rcx
	jrcxz .Lreturn
	call *CCFI_SYSV_CHECK_RETURN@GOTPCREL(%rip)
	fetch %xmm2, %rdi, %rsi
	notrack jmp *%rcx
.Lreturn:
	fetch %xmm2, %rax, %rdx
	lea .Lreturn(%rip), %r8
	jmp *CCFI_SYSV_RETURN@GOTPCREL(%rip)

.Lsearch:
	mov $-1, %ecx
1:	inc %ecx
	cmp CCFI_CONTROL_READY(%r10), %ecx
	jae .Ladd_stack
.Lcandidate:
	try_stack
	jne 1b
	mov usual_stack@gottpoff(%rip), %rdx
	mov %ecx, %fs:(%rdx)
	jmp .Ltaken

	/* Threads that race here make the same stack, and then one has it.  */
.Ladd_stack:
	park %rdi, %rsi, %xmm12
	movd %ecx, %xmm13
	mov SECRETS (STACK_SIZE), %rsi
	mov %ecx, %edi
	imul %rsi, %rdi
	cmp SECRETS (STACKS_SIZE), %rdi
	jae .Lno_more
	add SECRETS (STACKS), %rdi
	mov %rsi, %rax
	shr $CCFI_GUARD_SHIFT, %rax
	add %rax, %rdi
	sub %rax, %rsi
	mov $PROT_READ_WRITE, %edx
	mov $SYS_mprotect, %eax
	syscall
	test %eax, %eax
	jnz .Lno_more
	fetch %xmm12, %rdi, %rsi
	movd %xmm13, %ecx
	mov %ecx, %eax
	lea 1(%rcx), %edx
	lock cmpxchg %edx, CCFI_CONTROL_READY(%r10)
	jmp .Lcandidate
.Lno_more:
	close_key
	jmp ccfi_no_gate_stack

	/* They keep their place in a cache line, and so their alignment.  */
	frame_in_rbp
.Lcopy_arguments:
	mov FRAME (OUTER_RSP), %r10
	lea -64(%rsp), %rax
	sub %rcx, %rax
	and $-64, %rax
	lea 8(%r10), %edx
	and $48, %edx
	lea (%rax,%rdx), %rsp
1:	mov (%r10,%rcx), %rax
	mov %rax, -8(%rsp,%rcx)
	sub $8, %rcx
	ja 1b
	jmp .Lcall

	/* The caller may be on the alternate stack.  Once we have left that,
	   and until it is switched off, a signal would start at its top.  */
.Lenter_cautiously:
	park %rdi, %rsi, %xmm12
	signal_mask SIG_BLOCK, .Lheld_signals(%rip), FRAME (MASK)
	mov %rbp, %rsp
	testl $CCFI_AVOID_ALTERNATE_STACK, FRAME (CAUTIONS)
	jz 1f
	alternate_stack .Lno_stack(%rip), FRAME (ALTERNATE_STACK)
	testl $CCFI_HOLD_SIGNALS, FRAME (CAUTIONS)
	jnz 1f
	signal_mask SIG_SETMASK, FRAME (MASK)
1:	fetch %xmm12, %rdi, %rsi
	jmp .Lswitched

.Lleave_cautiously:
	testl $CCFI_HOLD_SIGNALS, FRAME (CAUTIONS)
	jnz 1f
	signal_mask SIG_BLOCK, .Lheld_signals(%rip), FRAME (MASK)
1:	testl $CCFI_AVOID_ALTERNATE_STACK, FRAME (CAUTIONS)
	jz 2f
	alternate_stack FRAME (ALTERNATE_STACK)
2:	mov FRAME (OUTER_RSP), %rsp
	signal_mask SIG_SETMASK, FRAME (MASK)
	zero esi, edi
	jmp .Lswitched_back
	end CCFI_GATE

	begin ccfi_leave_gate
	mov %rsp, %rbp
	find_frame %rbp
	frame_in_rbp
	.set .Lplace, CCFI_FRAME_KEPT
	.irp name, rbx, r12, r13, r14, r15
	mov .Lplace(%rbp), %\name
	.set .Lplace, .Lplace + 8
	.endr
	xorps %xmm0, %xmm0
	xorps %xmm1, %xmm1
	mov %esi, %esi
	park %rdi, %rsi, %xmm2
	movq %rdx, %xmm3
	xor %ecx, %ecx
	jmp .Lleave
	end ccfi_leave_gate

/* A callee may spill rbx, so on the way back it is only a hint.  The frame
   itself says from where it may be resumed.  */
	begin ccfi_call_closed
	.irp name, rbp, rbx, r12, r13, r14, r15
	push %\name
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %\name, 0
	.endr
	mov %rdi, %r12
	mov %rsi, %r13
	mov %rdx, %r14
	mov %rcx, %r15
	mov %r8, %rbp
	mov %rsp, %rbx
	find_frame %rbx
	mov %rsp, CCFI_FRAME_WAITING_RSP(%rbx)
	mov %r9, CCFI_FRAME_EXCURSION(%rbx)
	wipe_all_vectors
	mov %r9, %rsp
	context_at 0
	close_key
	signal_mask SIG_SETMASK, CCFI_CONTEXT_MASK(%rsp)
	mov %r12, %rdi
	mov %r13, %rsi
	mov %r14, %rdx
	mov %r15, %rcx
	xor %eax, %eax
	notrack call *%rbp

	mov %eax, %r12d
	signal_mask SIG_SETMASK, .Lall_signals(%rip)
	find_frame %rbx
	mov %rbx, %rax
	sub SECRETS (STACKS), %rax
	cmp SECRETS (STACKS_SIZE), %rax
	jae 2f
	open_key
	cmp CCFI_FRAME_EXCURSION(%rbx), %rsp
	jne 1f
	movq $0, CCFI_FRAME_EXCURSION(%rbx)
	.cfi_remember_state
	mov CCFI_FRAME_WAITING_RSP(%rbx), %rsp
	.cfi_def_cfa %rsp, 56
	.cfi_undefined %rip
	mov %r12d, %eax
	.irp name, r15, r14, r13, r12, rbx, rbp
	pop %\name
	.endr
	ret
	.cfi_restore_state
1:	close_key
2:	call ccfi_no_gate_to_resume
	end ccfi_call_closed

/* For the trampoline, which keeps the signal's arguments, rcx and r11.  */
	begin ccfi_open_for_signal
	cmpl $0, SECRETS (KEY_BITS)
	je ccfi_frame_in_reach
	mov %ecx, %r8d
	open_key
	mov %r8d, %ecx
	lea 8(%rsp), %rdx
	jmp ccfi_frame_in_reach
	end ccfi_open_for_signal

	.macro runtime_gate name, result_size
	begin \name
	lea \name\()_inside(%rip), %r11
	mov $\result_size, %r10d
	jmp .Lgate
	end \name
	.endm

	runtime_gate ccfi_take_block, 8
	runtime_gate ccfi_release_block, 8
	runtime_gate ccfi_ask_block, 8
	runtime_gate ccfi_add_cautions, 0
	runtime_gate ccfi_readable_p, 1
	runtime_gate ccfi_handle_open, 0
ccfi_gates_end:

	begin __ccfi_thread_started, exported
	cmpq $0, SECRETS (STACKS_SIZE)
	je 1f
	jump_if_in_gate 1f
	wipe_all_vectors
	close_key
1:	ret
	end __ccfi_thread_started

	.section .note.GNU-stack, "", @progbits
