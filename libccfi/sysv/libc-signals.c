/* libc has three signal handlers of its own, which it installs with no call to
   sigaction.  Their frames would keep the key of a thread that is in the
   vault, so they get the trampoline as soon as hardened code may need them.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/dynamic.h"
#include "libccfi/support/log.h"
#include "libccfi/wrappers/signals.h"

#include <pthread.h>
#include <sys/single_threaded.h>

/* Return whether signal NUMBER has a handler.  */
CCFI_COLD static bool
adopt_handler (int number)
{
  struct ccfi_kernel_action action = { 0 };
  ccfi_kernel_sigaction (number, NULL, &action);
  sighandler_t installed = action.handler;
  action.handler
      = ccfi_enter_handler (number, installed, action.flags & SA_SIGINFO);
  if (action.handler != installed)
    ccfi_kernel_sigaction (number, &action, NULL);
  return installed != SIG_DFL && installed != SIG_IGN;
}

/* libc installs this one with the first thread.  It is also the last chance
   to open the log.  */
void
__ccfi_before_setuid (void)
{
  if (!ccfi_checking_p ())
    return;
  ccfi_hold_log ();
  if (!__libc_single_threaded)
    adopt_handler (SIGSETXID);
}

void
__ccfi_after_profil (void)
{
  if (ccfi_checking_p ())
    adopt_handler (SIGPROF);
}

/* Under -pg the start files have called profil by now.  */
void
ccfi_signals_start_module (void)
{
  extern void __gmon_start__ (void) __attribute__ ((weak));
  if (__gmon_start__)
    __ccfi_after_profil ();
}

typedef __typeof__ (pthread_cancel) canceller;

/* Only a static libc has this name, and only if the program cancels.  */
extern canceller __pthread_cancel CCFI_INTERNAL __attribute__ ((weak));

/* Return libc's own pthread_cancel, whatever wraps it, or null.  */
static canceller *
libc_cancel (void)
{
  canceller *found = __pthread_cancel;
  for (size_t i = 0; !found && i < ccfi_state.module_count; i++)
    if (ccfi_state.modules[i].role == CCFI_MODULE_BASE)
      found = (canceller *)ccfi_address_in (&ccfi_state.modules[i],
					    "pthread_cancel");
  return found;
}

/* libc installs this one in the very call that first sends it.  So spend that
   call on a made-up thread, whose every flag says that it has been cancelled
   already.  A real one might be forbidden, or be counted by a wrapper.  */
void
__ccfi_before_cancel (void)
{
  static const uint64_t cancelled[512] __attribute__ ((aligned (64)))
  = { [0 ... 511] = UINT64_MAX };
  if (!ccfi_checking_p () || __libc_single_threaded
      || adopt_handler (SIGCANCEL))
    return;
  canceller *cancel = libc_cancel ();
  if (cancel)
    cancel ((pthread_t)cancelled);
  adopt_handler (SIGCANCEL);
}
