/* What the rest of libccfi knows of the program's secrets and their gates.
   sysv/secrets/ has the code.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SECRETS_H
#define CCFI_SECRETS_H

#include "libccfi/support/variant.h"

/* Offsets in struct ccfi_secrets.  */
#define CCFI_SECRETS_STACKS 0
#define CCFI_SECRETS_STACKS_SIZE 8
#define CCFI_SECRETS_STACK_SIZE 16
#define CCFI_SECRETS_CONTROL 24
#define CCFI_SECRETS_KEY_BITS 32
#define CCFI_SECRETS_VECTORS 36

#ifdef __ASSEMBLER__

/* clang-format off */
	/* Changes rax.  */
	.macro jump_if_in_gate label
#if CCFI_HAS_SECRETS
	mov %rsp, %rax
	sub ccfi_secrets + CCFI_SECRETS_STACKS(%rip), %rax
	cmp ccfi_secrets + CCFI_SECRETS_STACKS_SIZE(%rip), %rax
	jb \label
#endif
	.endm
/* clang-format on */

#else

#include "libccfi/support/runtime.h"

#include <signal.h>

/* It fills a read-only page, and is all zero until there are secrets.  */
struct __attribute__ ((aligned (CCFI_PAGE_SIZE))) ccfi_secrets
{
  uintptr_t stacks;
  size_t stacks_size; /* 0 if gates are plain functions.  */
  size_t stack_size;
  struct ccfi_gate_control *control;
  uint32_t key_bits; /* Those of PKRU; 0 if we have no protection key.  */
  uint32_t vectors;
  int key;
  uintptr_t heap;
  size_t heap_size;
  size_t class_span; /* Of the part of the heap for one size of block.  */
};

extern struct ccfi_secrets ccfi_secrets CCFI_INTERNAL;

#define CCFI_GATES_P() (CCFI_HAS_SECRETS && ccfi_secrets.stacks_size)

struct ccfi_disposition;
struct ccfi_module;

/* Put MODULE's secret variables out of reach, and get ready for its gates.  */
void ccfi_close_secrets (const struct ccfi_module *module);

/* The rest is only for when CCFI_GATES_P holds.  */

/* Signal NUMBER has come with FRAME.  Change its DISPOSITION as secrets
   require, and return a fourth argument for the handler.  */
uintptr_t ccfi_guard_signal (struct ccfi_disposition *disposition, int number,
			     ucontext_t *frame);

/* Whether FRAME would resume with the key open, or in code that opens it.  */
bool ccfi_opens_secrets_p (const ucontext_t *frame);

/* A handler is about to be installed with SA_ONSTACK.  */
void ccfi_beware_of_alternate_stack (void);

/* Whether we must see signal NUMBER even if the program has no handler.  Then
   the second stands in for SIG_DFL.  */
bool ccfi_watched_signal_p (int number);
void ccfi_default_action (int number);

#endif /* !__ASSEMBLER__ */
#endif
