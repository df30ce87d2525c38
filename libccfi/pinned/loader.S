/* What ld.so has in place of the runtime, which comes with libc.  Its return
   addresses and jump buffers are signed, and a bad one is fatal in any mode.
   SPDX-License-Identifier: MIT  */

#include "libccfi/pinned/key.h"

#include <sys/syscall.h>

#define SIGABRT 6
#define SIG_SETMASK 2

	.section .rodata
	.balign 8
.Ldefault_action:
	.zero 32
.Lall_but_abort:
	.quad ~(1 << (SIGABRT - 1))
.Lreport:
	.ascii "ccfi: corrupt return address or frame pointer in ld.so\n"
.Lreport_end:

	.text
	ccfi_begin CCFI_PINNED_MODULE_START
	ret
	ccfi_end CCFI_PINNED_MODULE_START

	.globl ccfi_resume_failed
	.hidden ccfi_resume_failed
	ccfi_begin CCFI_RETURN_FAILED
ccfi_resume_failed:
	mov $8, %r10d
	xor %edx, %edx
	mov $SYS_rt_sigaction, %eax
	mov $SIGABRT, %edi
	lea .Ldefault_action(%rip), %rsi
	syscall
	mov $SYS_rt_sigprocmask, %eax
	mov $SIG_SETMASK, %edi
	lea .Lall_but_abort(%rip), %rsi
	syscall
	mov $SYS_write, %eax
	mov $2, %edi
	lea .Lreport(%rip), %rsi
	mov $.Lreport_end - .Lreport, %edx
	syscall
	mov $SYS_gettid, %eax
	syscall
	mov %eax, %edi
	mov $SIGABRT, %esi
	mov $SYS_tkill, %eax
	syscall
	/* Process 1, or a sandbox, can outlive its own signal.  */
1:	mov $SYS_exit_group, %eax
	mov $128 + SIGABRT, %edi
	syscall
	jmp 1b
	ccfi_end CCFI_RETURN_FAILED

	.section .note.GNU-stack, "", @progbits
