/* Signals in a program that has secrets.  One that interrupts a gate has its
   frame on that stack, where it stays.  The handler runs outside, and sees
   the gate's caller as what was interrupted.
   SPDX-License-Identifier: MIT  */

#include "libccfi/sysv/secrets/signals.h"

#include "libccfi/modules/modules.h"
#include "libccfi/sysv/secrets/excursions.h"
#include "libccfi/sysv/secrets/faults.h"
#include "libccfi/wrappers/signal-context.h"

#include <sys/utsname.h>

CCFI_RUNTIME_GATE (void, ccfi_add_cautions, (uint32_t cautions));

void
ccfi_add_cautions_inside (uint32_t cautions)
{
  __atomic_fetch_or (&ccfi_secrets.control->cautions, cautions,
		     __ATOMIC_RELAXED);
}

void
ccfi_beware_of_alternate_stack (void)
{
  ccfi_add_cautions (CCFI_AVOID_ALTERNATE_STACK);
}

static unsigned
next_number (const char **text)
{
  unsigned number = 0;
  for (; **text >= '0' && **text <= '9'; ++*text)
    number = 10 * number + (**text - '0');
  *text += **text == '.';
  return number;
}

/* Before Linux 6.12, a signal kills if it comes while the trampoline of
   another has yet to open the stack.  */
static bool
frames_ignore_keys_p (void)
{
  struct utsname system = { 0 };
  ccfi_syscall (SYS_uname, (long)&system, 0, 0);
  const char *release = system.release;
  unsigned major = next_number (&release);
  return major > 6 || (major == 6 && next_number (&release) >= 12);
}

/* In a stock program that uses a hardened library, they may not.  */
static bool
handlers_get_trampoline_p (void)
{
  struct ccfi_module module;
  return ccfi_signal_entry_p ((uintptr_t)sigaction)
	 || (ccfi_implementer_of ((uintptr_t)sigaction, &module)
	     && module.role == CCFI_MODULE_RUNTIME);
}

static bool
wants_alternate_stack_p (int number)
{
  struct ccfi_kernel_action action = { 0 };
  ccfi_kernel_sigaction (number, NULL, &action);
  return action.flags & SA_ONSTACK;
}

void
ccfi_choose_cautions (void)
{
  if (!handlers_get_trampoline_p ()
      || (ccfi_secrets.key && !frames_ignore_keys_p ()))
    ccfi_add_cautions (CCFI_HOLD_SIGNALS);
  for (int number = 1; number < NSIG; number++)
    if (number != SIGSETXID && wants_alternate_stack_p (number))
      ccfi_beware_of_alternate_stack ();
}

/* The return from the signal puts back its mask, and its alternate stack.  */
static void
relay (int number, const siginfo_t *signal, const ucontext_t *frame,
       uintptr_t handler)
{
  struct ccfi_kernel_action action = { 0 };
  ccfi_kernel_sigaction (number, NULL, &action);
  struct ccfi_excursion *excursion
      = ccfi_begin_excursion (action.flags & SA_ONSTACK);
  ucontext_t *context = &excursion->context;
  /* Without that flag, the frame has what was on the stack before.  */
  if (action.flags & SA_SIGINFO)
    excursion->signal = *signal;
  static const int causes[] = { REG_TRAPNO, REG_ERR, REG_CR2 };
  for (size_t i = 0; i < ARRAY_LENGTH (causes); i++)
    context->uc_mcontext.gregs[causes[i]]
	= frame->uc_mcontext.gregs[causes[i]];
  if (ccfi_gate_frame ()->cautions & CCFI_AVOID_ALTERNATE_STACK)
    ccfi_syscall (SYS_sigaltstack, (long)&ccfi_gate_frame ()->alternate_stack,
		  0, 0);
  ccfi_call_closed (number, (uintptr_t)&excursion->signal, (uintptr_t)context,
		    0, handler, context);
}

typedef void handler_function (int, siginfo_t *, void *);
CCFI_RUNTIME_GATE (void, ccfi_handle_open,
		   (int number, siginfo_t *signal, void *frame,
		    handler_function *handler));

void
ccfi_handle_open_inside (int number, siginfo_t *signal, void *frame,
			 handler_function *handler)
{
  handler (number, signal, frame);
}

bool
ccfi_opens_secrets_p (const ucontext_t *frame)
{
  if (!ccfi_secrets.key)
    return false;
  const uint32_t *pkru = ccfi_saved_pkru (frame);
  const greg_t *registers = frame->uc_mcontext.gregs;
  return !pkru || !(*pkru & ccfi_closing_bit ())
	 || ccfi_on_gate_stack_p (registers[REG_RSP])
	 || registers[REG_RIP] - (uintptr_t)ccfi_gates_start
		< (size_t)(ccfi_gates_end - ccfi_gates_start);
}

static bool
fault_p (int number)
{
  return number == SIGSEGV || number == SIGBUS || number == SIGILL
	 || number == SIGFPE || number == SIGTRAP || number == SIGSYS;
}

static void
go_on (void)
{
}

uintptr_t
ccfi_guard_signal (struct ccfi_disposition *disposition, int number,
		   ucontext_t *frame)
{
  if (!ccfi_secrets.key)
    return 0;
  if (ccfi_settle_trespass (number, frame))
    {
      *disposition = (struct ccfi_disposition){ (uintptr_t)go_on, false };
      return 0;
    }
  /* A frame that may be edited leads anywhere, so only faults keep that.  */
  disposition->wants_context
      &= fault_p (number) && !ccfi_opens_secrets_p (frame);
  uintptr_t handler = disposition->handler;
  /* This one reads the stack of setuid's caller, which may be a gate.  */
  if (number == SIGSETXID)
    disposition->handler = (uintptr_t)ccfi_handle_open;
  /* And this one must see the real frame, and unwind it.  */
  else if (number != SIGCANCEL && ccfi_in_gate_p ())
    disposition->handler = (uintptr_t)relay;
  return handler;
}
