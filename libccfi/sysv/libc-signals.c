/* libc has three signal handlers of its own, which it installs with no call to
   sigaction.  Their frames would keep the key of a thread that is in the
   vault, so they get the trampoline as soon as hardened code may need them.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/log.h"
#include "libccfi/wrappers/signals.h"

#include <execinfo.h>
#include <pthread.h>
#include <sys/single_threaded.h>

enum
{
  SIGCANCEL = __SIGRTMIN,
  SIGSETXID = __SIGRTMIN + 1
};

/* Return whether signal NUMBER has a handler.  */
static bool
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

/* A static program that never cancels a thread need not contain these.  */
#pragma weak backtrace
#pragma weak pthread_cancel
#pragma weak pthread_create

static void *
cancel_self (void *done)
{
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, NULL);
  pthread_cancel (pthread_self ());
  return done;
}

/* libc installs this one in the very call that first sends it.  So spend that
   call on a thread of our own.  */
void
__ccfi_before_cancel (void)
{
  if (!ccfi_checking_p () || __libc_single_threaded
      || adopt_handler (SIGCANCEL))
    return;

  /* pthread_cancel loads the unwinder, as backtrace does.  Our thread could
     not while this one holds the loader's lock, in a destructor for instance.
   */
  void *frame;
  if (backtrace)
    backtrace (&frame, 0);

  /* The thread inherits the mask, and must take none of the program's.  */
  sigset_t all, mask;
  int cancel_state;
  pthread_t thread;
  sigfillset (&all);
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  pthread_sigmask (SIG_SETMASK, &all, &mask);
  if (pthread_create (&thread, NULL, cancel_self, NULL) == 0)
    pthread_join (thread, NULL);
  pthread_sigmask (SIG_SETMASK, &mask, NULL);
  adopt_handler (SIGCANCEL);
  pthread_setcancelstate (cancel_state, NULL);
}
