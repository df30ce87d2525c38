/* Leaving a gate other than by its return: for a while, to start a thread or
   run a handler, or for good, with an exception.
   SPDX-License-Identifier: MIT  */

#include "libccfi/sysv/secrets/excursions.h"

#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/modules.h"
#include "libccfi/modules/records.h"
#include "libccfi/support/output.h"
#include "libccfi/support/system.h"
#include "libccfi/sysv/secrets/records.h"

#include <string.h>
#include <unwind.h>

/* For gate.S.  */
_Noreturn void ccfi_no_gate_stack (void);
_Noreturn void ccfi_no_gate_to_resume (void);
_Unwind_Reason_Code
ccfi_gate_personality (int version, _Unwind_Action actions,
		       _Unwind_Exception_Class class,
		       struct _Unwind_Exception *exception);

void
ccfi_no_gate_stack (void)
{
  ccfi_fatal ("no stack is left for a gate: too many threads are in gates, "
	      "or the process is out of memory");
}

void
ccfi_no_gate_to_resume (void)
{
  ccfi_fatal ("corrupt way back into a gate");
}

static uint64_t
exchange_signal_mask (uint64_t mask)
{
  ccfi_syscall6 (SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, (long)&mask,
		 sizeof mask, 0, 0);
  return mask;
}

static void
describe_caller (ucontext_t *context, const struct ccfi_gate_frame *frame)
{
  static const int kept[] = { REG_RBX, REG_R12, REG_R13, REG_R14, REG_R15 };
  greg_t *registers = context->uc_mcontext.gregs;
  for (size_t i = 0; i < ARRAY_LENGTH (kept); i++)
    registers[kept[i]] = (greg_t)frame->kept[i];
  registers[REG_RBP] = (greg_t)frame->rbp;
  registers[REG_RIP] = (greg_t)frame->return_address;
  registers[REG_RSP] = (greg_t)frame->outer_rsp + (greg_t)sizeof (uintptr_t);
  context->uc_mcontext.fpregs = &context->__fpregs_mem;
}

/* A handler that jumps away leaves its gate's stack taken.  That shows once
   the gate in FRAME has been called from the same place.  */
static void
free_abandoned_stacks (const struct ccfi_gate_frame *frame)
{
  for (size_t i = 0; i < ccfi_secrets.control->ready_stacks; i++)
    {
      struct ccfi_gate_frame *other = ccfi_frame_above (
	  ccfi_secrets.stacks + i * ccfi_secrets.stack_size);
      if (other != frame && other->outer_rsp == frame->outer_rsp)
	other->outer_rsp = 0;
    }
}

struct ccfi_excursion *
ccfi_begin_excursion (bool on_alternate_stack)
{
  uint64_t mask = exchange_signal_mask (UINT64_MAX);
  const struct ccfi_gate_frame *frame = ccfi_gate_frame ();
  free_abandoned_stacks (frame);
  stack_t alternate = { .ss_flags = SS_DISABLE };
  if (frame->cautions & CCFI_AVOID_ALTERNATE_STACK)
    alternate = frame->alternate_stack;

  uintptr_t top = frame->outer_rsp;
  uintptr_t floor = (uintptr_t)alternate.ss_sp;
  if (on_alternate_stack && !(alternate.ss_flags & SS_DISABLE)
      && top - floor >= alternate.ss_size)
    top = floor + alternate.ss_size;
  struct ccfi_excursion *excursion
      = (struct ccfi_excursion *)(top & -_Alignof (struct ccfi_excursion)) - 1;
  memset (excursion, 0, sizeof *excursion);
  describe_caller (&excursion->context, frame);
  excursion->context.uc_stack = alternate;
  memcpy (&excursion->context.uc_sigmask, &mask, sizeof mask);
  return excursion;
}

/* A new thread has its creator's rights, registers and signal mask.  */
struct creation
{
  struct ccfi_excursion *excursion;
  pthread_t *thread; /* Where libc may write.  */
  uint64_t own_mask;
};

static struct creation
begin_creation (pthread_t *thread)
{
  struct ccfi_excursion *excursion = ccfi_begin_excursion (false);
  void *mask = &excursion->context.uc_sigmask;
  struct creation creation = { excursion, thread, 0 };
  memcpy (&creation.own_mask, mask, sizeof creation.own_mask);
  if (ccfi_gate_frame ()->cautions & CCFI_HOLD_SIGNALS)
    memcpy (mask, &ccfi_gate_frame ()->signal_mask, sizeof creation.own_mask);
  if ((uintptr_t)thread - ccfi_secrets.stacks
      < ccfi_secrets.heap + ccfi_secrets.heap_size - ccfi_secrets.stacks)
    creation.thread = &excursion->thread;
  return creation;
}

static int
end_creation (const struct creation *creation, pthread_t *thread, int failure)
{
  if (!failure && creation->thread != thread)
    *thread = *creation->thread;
  exchange_signal_mask (creation->own_mask);
  return failure;
}

static bool
open_p (void)
{
  return ccfi_secrets.key && ccfi_in_gate_p ();
}

int
ccfi_pthread_create (pthread_t *thread, const pthread_attr_t *attributes,
		     void *(*start) (void *), void *argument)
{
  if (!open_p ())
    return pthread_create (thread, attributes, start, argument);
  struct creation creation = begin_creation (thread);
  if (attributes)
    attributes = memcpy (&creation.excursion->attributes, attributes,
			 sizeof *attributes);
  return end_creation (&creation, thread,
		       ccfi_call_closed ((uintptr_t)creation.thread,
					 (uintptr_t)attributes,
					 (uintptr_t)start, (uintptr_t)argument,
					 (uintptr_t)pthread_create,
					 &creation.excursion->context));
}

int
ccfi_thrd_create (thrd_t *thread, thrd_start_t start, void *argument)
{
  if (!open_p ())
    return thrd_create (thread, start, argument);
  struct creation creation = begin_creation (thread);
  return end_creation (&creation, thread,
		       ccfi_call_closed ((uintptr_t)creation.thread,
					 (uintptr_t)start, (uintptr_t)argument,
					 0, (uintptr_t)thrd_create,
					 &creation.excursion->context));
}

static bool
note_resumer (const struct ccfi_code_record *user, void *resumer)
{
  *(uintptr_t *)resumer
      = ccfi_read_word (ccfi_relative_target ((uintptr_t)&user->name));
  return *(uintptr_t *)resumer;
}

static bool
has_resumer_p (const struct ccfi_module *module, void *resumer)
{
  return ccfi_secret_record_any (module, CCFI_SECRETS_USER, note_resumer,
				 resumer);
}

/* Return the _Unwind_Resume of the UNWINDER, which we are not linked with.  A
   static one exports nothing, but any copy will do.  */
static ccfi_code
resumer_for (uintptr_t unwinder)
{
  struct ccfi_module module;
  uintptr_t resumer = ccfi_module_find (unwinder, &module)
			  ? ccfi_address_in (&module, "_Unwind_Resume")
			  : 0;
  if (!resumer && !ccfi_module_any (has_resumer_p, &resumer))
    ccfi_fatal ("an exception cannot leave a gate, since _Unwind_Resume is "
		"hidden; link with -shared-libgcc");
  return (ccfi_code)resumer;
}

_Unwind_Reason_Code
ccfi_gate_personality (int version, _Unwind_Action actions,
		       _Unwind_Exception_Class class,
		       struct _Unwind_Exception *exception)
{
  (void)version;
  (void)class;
  if (actions & _UA_CLEANUP_PHASE && ccfi_in_gate_p ())
    ccfi_leave_gate (exception, 0, resumer_for (CCFI_CALLER ()));
  return _URC_CONTINUE_UNWIND;
}
