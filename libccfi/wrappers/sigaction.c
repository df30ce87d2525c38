/* The signed table of handlers, and a sigaction that installs their stubs
   and hides them.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/signals.h"

#include "libccfi/loose/callable.h"
#include "libccfi/report/report.h"
#include "libccfi/support/secrets.h"
#include "libccfi/tags/facts.h"
#include "libccfi/wrappers/signal-context.h"

extern int CCFI_LIBC_SIGACTION (int, const struct sigaction *,
				struct sigaction *);

/* For each stub: its handler, whether that wants its context, and their MAC.
   An entry is read and replaced in one step.  */
static union entry
{
  unsigned __int128 whole;
  struct
  {
    uint64_t word, mac;
  };
} entries[CCFI_SIGNAL_STUBS];

static struct ccfi_block
handler_fact (size_t index, uint64_t word)
{
  return ccfi_fact (CCFI_CLAIM_SIGNAL_HANDLER, index, word);
}

static union entry
read_entry (size_t index)
{
  return (union entry){ __sync_val_compare_and_swap (&entries[index].whole, 0,
						     0) };
}

static bool
replace_entry (size_t index, union entry old, uint64_t word)
{
  union entry fresh
      = { .word = word, .mac = ccfi_mac (handler_fact (index, word)) };
  return __sync_bool_compare_and_swap (&entries[index].whole, old.whole,
				       fresh.whole);
}

/* Return the word of stub number INDEX, or 0 if it has no valid one.  */
static uint64_t
word_of (size_t index)
{
  union entry found = read_entry (index % CCFI_SIGNAL_STUBS);
  return ccfi_state.mode == CCFI_STARTING
		 || ccfi_verify (handler_fact (index, found.word), found.mac)
	     ? found.word
	     : 0;
}

/* A .preinit_array may have installed handlers before there was a key.  */
void
ccfi_signals_start (void)
{
  ccfi_signal_context_start ();
  for (size_t index = 0; index < CCFI_LASTING_STUBS && entries[index].word;
       index++)
    replace_entry (index, read_entry (index), entries[index].word);
}

static sighandler_t
stub (size_t index)
{
  return (sighandler_t)(uintptr_t)(ccfi_signal_stubs
				   + index * CCFI_SIGNAL_STUB_SIZE);
}

/* Return the handler of the stub at ADDRESS, or 0.  */
static uintptr_t
handler_behind (uintptr_t address)
{
  uintptr_t offset = address - (uintptr_t)ccfi_signal_stubs;
  return ccfi_among_stubs_p (address)
	     ? word_of (offset / CCFI_SIGNAL_STUB_SIZE) >> 1
	     : 0;
}

bool
ccfi_signal_stub_p (uintptr_t address)
{
  return handler_behind (address);
}

static void
do_nothing (int number)
{
  (void)number;
}

struct ccfi_disposition
ccfi_handler_of (unsigned index)
{
  uint64_t word = word_of (index);
  if (likely (word))
    return (struct ccfi_disposition){ word >> 1, word & 1 };
  static const struct ccfi_violation violation
      = { .domain = CCFI_DOMAIN_RUNTIME, .name = "the table of handlers" };
  ccfi_report (&violation);
  return (struct ccfi_disposition){ (uintptr_t)do_nothing, false };
}

/* Of signal NUMBER's two stubs, return the one that the kernel does not have,
   with WORD behind it.  */
static sighandler_t
borrow_stub (int number, uint64_t word)
{
  struct ccfi_kernel_action current = { 0 };
  ccfi_kernel_sigaction (number, NULL, &current);
  size_t index = CCFI_LASTING_STUBS + 2 * (number - 1);
  index += current.handler == stub (index);
  while (!replace_entry (index, read_entry (index), word))
    ;
  return stub (index);
}

sighandler_t
ccfi_enter_handler (int number, sighandler_t handler, bool wants_context)
{
  if (handler == SIG_DFL && CCFI_GATES_P () && ccfi_watched_signal_p (number))
    handler = ccfi_default_action;
  if (ccfi_state.mode == CCFI_OFF || number <= 0 || number >= NSIG
      || ccfi_sentinel_p ((uintptr_t)handler))
    return handler;

  uintptr_t behind = handler_behind ((uintptr_t)handler);
  uint64_t word = (behind ? behind : (uintptr_t)handler) << 1 | wants_context;
  for (size_t index = 0; index < CCFI_LASTING_STUBS; index++)
    {
      const uint64_t *held = &entries[index].word;
      if (!__atomic_load_n (held, __ATOMIC_RELAXED))
	replace_entry (index, (union entry){ 0 }, word);
      /* One that signal has saved and restored still gets its context.  */
      uint64_t found = __atomic_load_n (held, __ATOMIC_RELAXED);
      if ((found == word || found == (word | 1)) && word_of (index) == found)
	return stub (index);
    }
  return borrow_stub (number, word);
}

sighandler_t
ccfi_reveal_handler (sighandler_t installed)
{
  uintptr_t behind = handler_behind ((uintptr_t)installed);
  if (behind)
    installed = (sighandler_t)behind;
  if (CCFI_HAS_SECRETS && installed == ccfi_default_action)
    installed = SIG_DFL;
  ccfi_allow ((uintptr_t)installed);
  if (ccfi_checking_p () && !ccfi_sentinel_p ((uintptr_t)installed))
    ccfi_learn (ccfi_fact (CCFI_CLAIM_OLD_HANDLER, (uintptr_t)installed, 0));
  return installed;
}

/* COPY, if not null, is ours to change.  */
static int
exchange_action (int number, struct sigaction *copy,
		 struct sigaction *old_action)
{
  if (copy && copy->sa_flags & SA_ONSTACK && CCFI_GATES_P ())
    ccfi_beware_of_alternate_stack ();
  if (copy)
    copy->sa_handler = ccfi_enter_handler (number, copy->sa_handler,
					   copy->sa_flags & SA_SIGINFO);
  int result = CCFI_LIBC_SIGACTION (number, copy, old_action);
  if (result == 0 && old_action)
    old_action->sa_handler = ccfi_reveal_handler (old_action->sa_handler);
  return result;
}

int
ccfi_sigaction (int number, const struct sigaction *action,
		struct sigaction *old_action)
{
  if (!action)
    return exchange_action (number, NULL, old_action);

  struct sigaction copy = *action;
  return exchange_action (number, &copy, old_action);
}

void
ccfi_check_handler (sighandler_t handler, const void *slot, uintptr_t caller)
{
  if (!ccfi_callable_p ((uintptr_t)handler, CCFI_ANY_TYPE))
    ccfi_report (&(struct ccfi_violation){
	.domain = CCFI_DOMAIN_RUNTIME,
	.value = (uintptr_t)handler,
	.slot = (uintptr_t)slot,
	.name = slot ? "sigaction.sa_handler" : "the argument of signal",
	.caller = caller });
}

int
ccfi_checked_sigaction (int number, const struct sigaction *action,
			struct sigaction *old_action)
{
  if (!action)
    return exchange_action (number, NULL, old_action);

  struct sigaction copy = *action;
  ccfi_check_handler (copy.sa_handler, &action->sa_handler, CCFI_CALLER ());
  return exchange_action (number, &copy, old_action);
}
