/* sigaction and signal, which install the trampoline and hide it.  They are
   also exported under libc's names, for the handlers of stock code.
   SPDX-License-Identifier: MIT  */

#include "signals.h"

#include "callable.h"
#include "dynamic.h"
#include "facts.h"
#include "report.h"

/* libc's own, by names that we do not interpose.  */
extern int __sigaction (int, const struct sigaction *, struct sigaction *);
#define libc_sigaction __sigaction
#define libc_signal ssignal
#define libc_sysv_signal sysv_signal

#define TRAMPOLINE ((sighandler_t)(ccfi_code)ccfi_signal_trampoline)

/* The handler, whether it wants its context, and their MAC.  An entry is
   replaced in one step, since the signal may arrive meanwhile.  */
typedef unsigned __int128 entry;
static entry handlers[NSIG];

static struct ccfi_block
handler_fact (int number, uint64_t word)
{
  return ccfi_fact (CCFI_CLAIM_SIGNAL_HANDLER, number, word);
}

static entry
read_entry (int number)
{
  return __sync_val_compare_and_swap (&handlers[number], 0, 0);
}

struct ccfi_disposition
ccfi_handler_of (int number)
{
  entry found = number > 0 && number < NSIG ? read_entry (number) : 0;
  uint64_t word = (uint64_t)found;
  if (!word || !ccfi_verify (handler_fact (number, word), found >> 64))
    word = 0;
  return (struct ccfi_disposition){ word >> 1, word & 1 };
}

/* Enter HANDLER in the table, and return what the kernel should get.  */
static sighandler_t
enter (int number, sighandler_t handler, bool wants_context)
{
  if (!ccfi_checking_p () || number <= 0 || number >= NSIG
      || ccfi_sentinel_p ((uintptr_t)handler) || handler == TRAMPOLINE)
    return handler;

  uint64_t word = (uintptr_t)handler << 1 | wants_context;
  entry fresh = (entry)ccfi_mac (handler_fact (number, word)) << 64 | word;
  while (!__sync_bool_compare_and_swap (&handlers[number], read_entry (number),
					fresh))
    ;
  return TRAMPOLINE;
}

/* The kernel had INSTALLED, and our table PREVIOUS.  Return the handler that
   the program knows, which it may call or install again.  */
static sighandler_t
reveal (sighandler_t installed, struct ccfi_disposition previous)
{
  if (installed == TRAMPOLINE && previous.handler)
    installed = (sighandler_t)previous.handler;
  __ccfi_allow ((ccfi_code)installed);
  return installed;
}

static int
install_action (int number, const struct sigaction *action,
		struct sigaction *old_action)
{
  struct ccfi_disposition previous = ccfi_handler_of (number);
  struct sigaction wrapped;
  if (action)
    {
      wrapped = *action;
      wrapped.sa_handler
	  = enter (number, wrapped.sa_handler, wrapped.sa_flags & SA_SIGINFO);
    }
  int result = libc_sigaction (number, action ? &wrapped : NULL, old_action);
  if (result == 0 && old_action)
    old_action->sa_handler = reveal (old_action->sa_handler, previous);
  return result;
}

static int
install_checked_action (int number, const struct sigaction *action,
			struct sigaction *old_action)
{
  if (!action)
    return install_action (number, NULL, old_action);

  struct sigaction copy = *action;
  if (!ccfi_callable_p ((uintptr_t)copy.sa_handler))
    ccfi_report (&(struct ccfi_violation){
	CCFI_DOMAIN_RUNTIME, (uintptr_t)copy.sa_handler,
	(uintptr_t)&action->sa_handler, "sigaction.sa_handler",
	CCFI_CALLER () });
  return install_action (number, &copy, old_action);
}

static sighandler_t
install_bsd_handler (int number, sighandler_t handler)
{
  struct ccfi_disposition previous = ccfi_handler_of (number);
  return reveal (libc_signal (number, enter (number, handler, false)),
		 previous);
}

/* What signal means under a strict -std= option.  */
static sighandler_t
install_sysv_handler (int number, sighandler_t handler)
{
  struct ccfi_disposition previous = ccfi_handler_of (number);
  return reveal (libc_sysv_signal (number, enter (number, handler, false)),
		 previous);
}

/* Weak, so that a static program may have its own.  */
#define INTERPOSE(name, ours) \
  CCFI_EXPORT __typeof__ (name) name __attribute__ ((weak, alias (#ours)))
INTERPOSE (sigaction, install_action);
INTERPOSE (signal, install_bsd_handler);
INTERPOSE (__sysv_signal, install_sysv_handler);

static const struct installer
{
  ccfi_code global; /* Whatever the name binds to in this process.  */
  ccfi_code ours;
  ccfi_code libc;
  ccfi_code stand_in;
} installers[]
    = { { (ccfi_code)sigaction, (ccfi_code)install_action,
	  (ccfi_code)libc_sigaction, (ccfi_code)install_checked_action },
	{ (ccfi_code)signal, (ccfi_code)install_bsd_handler,
	  (ccfi_code)libc_signal, (ccfi_code)install_bsd_handler },
	{ (ccfi_code)__sysv_signal, (ccfi_code)install_sysv_handler,
	  (ccfi_code)libc_sysv_signal, (ccfi_code)install_sysv_handler } };

/* Whether FUNCTION is a PLT entry that leads to libc or to us, and not some
   other library's or the program's own version.  */
static bool
leads_to_base_p (ccfi_code function)
{
  struct ccfi_module module;
  return ccfi_implementer_of ((uintptr_t)function, &module)
	 && (module.role == CCFI_MODULE_BASE
	     || module.role == CCFI_MODULE_RUNTIME);
}

ccfi_code
ccfi_signal_stand_in (ccfi_code function)
{
  for (size_t i = 0; i < ARRAY_LENGTH (installers); i++)
    if (function == installers[i].ours || function == installers[i].libc
	|| (function == installers[i].global && leads_to_base_p (function)))
      return installers[i].stand_in;
  return function;
}

bool
ccfi_signal_entry_p (uintptr_t address)
{
  for (size_t i = 0; i < ARRAY_LENGTH (installers); i++)
    if (address == (uintptr_t)installers[i].ours)
      return true;
  return address == (uintptr_t)ccfi_signal_trampoline;
}
