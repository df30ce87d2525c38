/* The signed table of handlers, and a sigaction that installs the trampoline
   and hides it.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/signals.h"

#include "libccfi/loose/callable.h"
#include "libccfi/report/report.h"
#include "libccfi/tags/facts.h"

/* libc's own, by a name that does not lead back to us.  */
#if CCFI_PINNED
#define libc_sigaction __libc_raw_sigaction
#else
#define libc_sigaction __sigaction
#endif
extern int libc_sigaction (int, const struct sigaction *, struct sigaction *);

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

sighandler_t
ccfi_enter_handler (int number, sighandler_t handler, bool wants_context)
{
  /* The pinned key is there from the start, and every handler needs it.  */
  if ((!CCFI_PINNED && !ccfi_checking_p ()) || number <= 0 || number >= NSIG
      || ccfi_sentinel_p ((uintptr_t)handler) || handler == TRAMPOLINE)
    return handler;

  uint64_t word = (uintptr_t)handler << 1 | wants_context;
  entry fresh = (entry)ccfi_mac (handler_fact (number, word)) << 64 | word;
  while (!__sync_bool_compare_and_swap (&handlers[number], read_entry (number),
					fresh))
    ;
  return TRAMPOLINE;
}

sighandler_t
ccfi_reveal_handler (sighandler_t installed, struct ccfi_disposition previous)
{
  if (installed == TRAMPOLINE && previous.handler)
    installed = (sighandler_t)previous.handler;
  __ccfi_allow ((ccfi_code)installed);
  return installed;
}

int
ccfi_sigaction (int number, const struct sigaction *action,
		struct sigaction *old_action)
{
  struct ccfi_disposition previous = ccfi_handler_of (number);
  struct sigaction wrapped;
  if (action)
    {
      wrapped = *action;
      wrapped.sa_handler = ccfi_enter_handler (number, wrapped.sa_handler,
					       wrapped.sa_flags & SA_SIGINFO);
    }
  int result = libc_sigaction (number, action ? &wrapped : NULL, old_action);
  if (result == 0 && old_action)
    old_action->sa_handler
	= ccfi_reveal_handler (old_action->sa_handler, previous);
  return result;
}

int
ccfi_checked_sigaction (int number, const struct sigaction *action,
			struct sigaction *old_action)
{
  if (!action)
    return ccfi_sigaction (number, NULL, old_action);

  struct sigaction copy = *action;
  if (!ccfi_callable_p ((uintptr_t)copy.sa_handler))
    ccfi_report (&(struct ccfi_violation){
	CCFI_DOMAIN_RUNTIME, (uintptr_t)copy.sa_handler,
	(uintptr_t)&action->sa_handler, "sigaction.sa_handler",
	CCFI_CALLER () });
  return ccfi_sigaction (number, &copy, old_action);
}
