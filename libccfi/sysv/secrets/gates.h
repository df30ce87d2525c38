/* The stacks that gates run on, and the ways on and off them.

   One mapping under our protection key has the stacks, each above a guard,
   then the page of control, and then the heap.  A thread holds a stack only
   while it is in a gate.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_GATES_H
#define CCFI_GATES_H

#include "libccfi/support/secrets.h"

/* Offsets in struct ccfi_gate_frame.  */
#define CCFI_FRAME_RBP 0
#define CCFI_FRAME_RETURN 8
#define CCFI_FRAME_OUTER_RSP 16
#define CCFI_FRAME_TAG 24
#define CCFI_FRAME_SHAPE 32
#define CCFI_FRAME_KEPT 40
#define CCFI_FRAME_CAUTIONS 80
#define CCFI_FRAME_MASK 88
#define CCFI_FRAME_ALTERNATE_STACK 96
#define CCFI_FRAME_WAITING_RSP 120
#define CCFI_FRAME_EXCURSION 128
#define CCFI_FRAME_SIZE 192

/* In struct ccfi_gate_control.  */
#define CCFI_CONTROL_READY 0
#define CCFI_CONTROL_CAUTIONS 4

/* A stack's guard is this part of it, as a power of 2.  */
#define CCFI_GUARD_SHIFT 4

/* What gates must do about signals, at the cost of system calls.

   hold:      a handler might start with the key closed, and its frame behind
	      it.  So all but faults and libc's own signals wait.
   alternate: the kernel would save the registers on the alternate stack, so
	      that is switched off.  */
#define CCFI_HOLD_SIGNALS 1
#define CCFI_AVOID_ALTERNATE_STACK 2

/* Which registers the processor has.  */
#define CCFI_SSE_VECTORS 0
#define CCFI_AVX_VECTORS 1
#define CCFI_AVX512_VECTORS 2

#define CCFI_CONTEXT_MASK 296

#ifndef __ASSEMBLER__

#include <ucontext.h>

/* The top of a stack.  It begins as any frame does, for profilers.  */
struct __attribute__ ((aligned (64))) ccfi_gate_frame
{
  uintptr_t rbp;
  uintptr_t return_address;
  uintptr_t outer_rsp; /* 0 while the stack is free.  */
  uint64_t tag;
  uint64_t shape;    /* See CCFI_GATE.  */
  uintptr_t kept[5]; /* The caller's rbx, and r12 to r15.  */
  uint32_t cautions;
  uint64_t signal_mask;
  stack_t alternate_stack;
  /* During ccfi_call_closed: where it has left this stack, and gone to.  */
  uintptr_t waiting_rsp;
  uintptr_t excursion;
};

/* The blocks of one size.  */
struct ccfi_size_class
{
  unsigned __int128 free_list; /* The first block, and a count of changes.  */
  size_t used;
  size_t usable;
};

struct ccfi_gate_control
{
  uint32_t ready_stacks;
  uint32_t cautions;
  struct ccfi_size_class classes[];
};

static inline bool
ccfi_on_gate_stack_p (uintptr_t address)
{
  return address - ccfi_secrets.stacks < ccfi_secrets.stacks_size;
}

static inline uintptr_t
ccfi_stack_pointer (void)
{
  uintptr_t rsp;
  __asm__ ("mov %%rsp, %0" : "=r"(rsp));
  return rsp;
}

static inline bool
ccfi_in_gate_p (void)
{
  return ccfi_on_gate_stack_p (ccfi_stack_pointer ());
}

/* Return the bit of PKRU that denies all access.  */
static inline uint32_t
ccfi_closing_bit (void)
{
  return ccfi_secrets.key_bits & -ccfi_secrets.key_bits;
}

/* Make the mapping, and take a key, unless that has been done.  */
void ccfi_secrets_start (void);

/* Declare a gate of our own, which gate.S defines, and its body.  */
#define CCFI_RUNTIME_GATE(result, name, parameters) \
  result name parameters;                           \
  result name##_inside parameters

/* The rest is for inside a gate.  */

static inline struct ccfi_gate_frame *
ccfi_frame_above (uintptr_t address)
{
  uintptr_t last = address | (ccfi_secrets.stack_size - 1);
  return (struct ccfi_gate_frame *)(last + 1) - 1;
}

static inline struct ccfi_gate_frame *
ccfi_gate_frame (void)
{
  return ccfi_frame_above (ccfi_stack_pointer ());
}

/* Call FUNCTION with the other two, in place of the outermost gate.  */
_Noreturn void ccfi_leave_gate (void *first, int second, ccfi_code function);

/* Call FUNCTION with the key closed, on the stack below CONTEXT and with its
   signal mask.  CONTEXT describes the gate's caller.  All signals are blocked
   before and after.  */
int ccfi_call_closed (uintptr_t first, uintptr_t second, uintptr_t third,
		      uintptr_t fourth, uintptr_t function,
		      ucontext_t *context);

/* The code that opens the key.  */
extern const char ccfi_gates_start[] CCFI_INTERNAL;
extern const char ccfi_gates_end[] CCFI_INTERNAL;

#endif /* !__ASSEMBLER__ */
#endif
