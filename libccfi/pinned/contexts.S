/* Signing a ucontext_t that has been made or edited.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/signal-context.h"
#include "libccfi/pinned/glibc.h"

	.text
	ccfi_begin __ccfi_sign_context, default
	ccfi_sign_resume CCFI_CLAIM_USER_CONTEXT, CCFI_CONTEXT_RIP(%rdi), \
		CCFI_CONTEXT_RSP(%rdi), CCFI_CONTEXT_RBP(%rdi)
	movq %xmm4, CCFI_CONTEXT_TAG(%rdi)
	ret
	ccfi_end __ccfi_sign_context

	.section .note.GNU-stack, "", @progbits
