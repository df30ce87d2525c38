	.file	"object.c"
	.text
	.p2align 4
	.globl	outdated
	.type	outdated, @function
outdated:
#APP
	movq	(%rsp), %r11
#NO_APP
	xorl	%eax, %eax
#APP
	cmpq	%r11, (%rsp)
#NO_APP
	jne	.L4
	ret
.L4:
#APP
	call	*__ccfi_return_failed@GOTPCREL(%rip)
#NO_APP
	ret
	.size	outdated, .-outdated
	.set .Lccfi_entry1, outdated
	.pushsection .note.ccfi,"a",@note
	.balign 4
	.long 5, .Lccfi_end0 - .Lccfi_start0, 0x43460002
	.asciz "CCFI"
	.balign 4
.Lccfi_start0:
	.long 0x7f9e002, .Lccfi_entry1 - .
	.long .Lccfi_name2 - .
	.pushsection .rodata.str1.1,"aMS",@progbits,1
.Lccfi_name2:
	.string "outdated"
	.popsection
	.popsection
	.pushsection .note.ccfi,"a",@note
.Lccfi_end0:
	.balign 4
	.long 5, .Lccfi_end3 - .Lccfi_start3, 0x43460001
	.asciz "CCFI"
	.balign 4
.Lccfi_start3:
	.long 1, 7
.Lccfi_end3:
	.popsection
	.pushsection .text.__ccfi_sysv_module_start,"axG",@progbits,__ccfi_sysv_module_start.once,comdat
	.globl __ccfi_objects_of_abi_sysv_and_abi_pinned_do_not_mix
	.hidden __ccfi_objects_of_abi_sysv_and_abi_pinned_do_not_mix
__ccfi_objects_of_abi_sysv_and_abi_pinned_do_not_mix:
	endbr64
	lea __ccfi_objects_of_abi_sysv_and_abi_pinned_do_not_mix(%rip), %rcx
	jmp *__ccfi_sysv_module_start@GOTPCREL(%rip)
	.popsection
	.pushsection .init_array.00000,"awG",@init_array,__ccfi_sysv_module_start.once,comdat
	.balign 8
	.quad __ccfi_objects_of_abi_sysv_and_abi_pinned_do_not_mix
	.popsection
	.section	.note.GNU-stack,"",@progbits
