/* sigaction, signal and their kin under libc's names, for the handlers of
   stock code, and their stand-ins for hardened code.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/modules.h"
#include "libccfi/wrappers/redirect.h"
#include "libccfi/wrappers/signals.h"

#include <dlfcn.h>

/* The headers do not declare these.  We leave the first to libc, and only
   libc.a offers the second.  */
extern int __sigaction (int, const struct sigaction *, struct sigaction *);
extern sighandler_t __bsd_signal (int, sighandler_t) __attribute__ ((weak));
extern sighandler_t bsd_signal (int, sighandler_t);

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma weak dlvsym

/* This draws __bsd_signal into a static program.  */
__attribute__ ((used)) static const ccfi_code companion
    = (ccfi_code)siginterrupt;

/* The places in ccfi_state.libc_installers.  */
enum flavour
{
  BSD,
  SYSV,
  SIGSET
};

/* Our own definitions have no version, so dlvsym passes them by.  */
static ccfi_code
libc_installer (enum flavour flavour)
{
  static const char names[][12] = { "ssignal", "sysv_signal", "sigset" };
  if (__bsd_signal)
    return flavour == BSD ? (ccfi_code)__bsd_signal : NULL;
  if (ccfi_state.libc_installers[flavour])
    return ccfi_state.libc_installers[flavour];
  return (ccfi_code)dlvsym (RTLD_DEFAULT, names[flavour], "GLIBC_2.2.5");
}

/* Only libc knows what siginterrupt has asked for.  */
static sighandler_t
install_bsd_handler (int number, sighandler_t handler)
{
  __typeof__ (signal) *install = (__typeof__ (install))libc_installer (BSD);
  return ccfi_reveal_handler (
      install (number, ccfi_enter_handler (number, handler, false)));
}

static sighandler_t
exchange_handler (int number, sighandler_t handler, int flags)
{
  struct sigaction action = { .sa_handler = handler, .sa_flags = flags };
  return ccfi_sigaction (number, &action, &action) ? SIG_ERR
						   : action.sa_handler;
}

/* What signal means under a strict -std= option.  */
static sighandler_t
install_sysv_handler (int number, sighandler_t handler)
{
  /* libc sets errno for us.  */
  if (handler == SIG_ERR)
    return install_bsd_handler (number, handler);
  return exchange_handler (number, handler,
			   SA_RESETHAND | SA_NODEFER | SA_INTERRUPT);
}

static sighandler_t
install_or_hold (int number, sighandler_t handler)
{
  sigset_t just_this, before;
  sigemptyset (&just_this);
  if (sigaddset (&just_this, number))
    return SIG_ERR;

  struct sigaction old = { .sa_handler = SIG_ERR };
  if (handler == SIG_HOLD)
    ccfi_sigaction (number, NULL, &old);
  else
    old.sa_handler = exchange_handler (number, handler, 0);
  if (old.sa_handler == SIG_ERR
      || sigprocmask (handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK,
		      &just_this, &before))
    return SIG_ERR;
  return sigismember (&before, number) ? SIG_HOLD : old.sa_handler;
}

static int
install_action (int number, const struct sigaction *action,
		struct sigaction *old_action)
{
  return ccfi_sigaction (number, action, old_action);
}

/* Weak, so that a static program may have its own.  */
#define INTERPOSE(name, ours) \
  CCFI_EXPORT __typeof__ (name) name __attribute__ ((weak, alias (#ours)))
INTERPOSE (sigaction, install_action);
INTERPOSE (signal, install_bsd_handler);
INTERPOSE (bsd_signal, install_bsd_handler);
INTERPOSE (ssignal, install_bsd_handler);
INTERPOSE (sysv_signal, install_sysv_handler);
INTERPOSE (__sysv_signal, install_sysv_handler);
INTERPOSE (sigset, install_or_hold);

static sighandler_t
checked_bsd_signal (int number, sighandler_t handler)
{
  ccfi_check_handler (handler, NULL, CCFI_CALLER ());
  return install_bsd_handler (number, handler);
}

static sighandler_t
checked_sysv_signal (int number, sighandler_t handler)
{
  ccfi_check_handler (handler, NULL, CCFI_CALLER ());
  return install_sysv_handler (number, handler);
}

static sighandler_t
checked_sigset (int number, sighandler_t handler)
{
  ccfi_check_handler (handler, NULL, CCFI_CALLER ());
  return install_or_hold (number, handler);
}

static const ccfi_code libc_sigaction = (ccfi_code)__sigaction;

#define INSTALLER(name, ours, libc, stand_in) \
  { (ccfi_code)(name), (ccfi_code)(ours), libc, (ccfi_code)(stand_in) }
#define LIBC(flavour) &ccfi_state.libc_installers[flavour]

static const struct installer
{
  ccfi_code global; /* Whatever the name binds to in this process.  */
  ccfi_code ours;
  const ccfi_code *libc;
  ccfi_code stand_in;
} installers[] = {
  INSTALLER (sigaction, install_action, &libc_sigaction,
	     ccfi_checked_sigaction),
  INSTALLER (signal, install_bsd_handler, LIBC (BSD), checked_bsd_signal),
  INSTALLER (bsd_signal, install_bsd_handler, LIBC (BSD), checked_bsd_signal),
  INSTALLER (ssignal, install_bsd_handler, LIBC (BSD), checked_bsd_signal),
  INSTALLER (sysv_signal, install_sysv_handler, LIBC (SYSV),
	     checked_sysv_signal),
  INSTALLER (__sysv_signal, install_sysv_handler, LIBC (SYSV),
	     checked_sysv_signal),
  INSTALLER (sigset, install_or_hold, LIBC (SIGSET), checked_sigset),
};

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
  for (size_t i = 0; function && i < ARRAY_LENGTH (installers); i++)
    if (function == installers[i].ours || function == *installers[i].libc
	|| (function == installers[i].global && leads_to_base_p (function)))
      return installers[i].stand_in;
  return function;
}

void
ccfi_note_signal_stand_ins (void)
{
  for (enum flavour flavour = BSD; flavour <= SIGSET; flavour++)
    ccfi_state.libc_installers[flavour] = libc_installer (flavour);
  for (size_t i = 0; i < ARRAY_LENGTH (installers); i++)
    {
      ccfi_note_stand_in (installers[i].ours);
      ccfi_note_stand_in (*installers[i].libc);
      ccfi_note_stand_in (installers[i].global);
    }
}

bool
ccfi_signal_stand_in_p (ccfi_code function)
{
  for (size_t i = 0; i < ARRAY_LENGTH (installers); i++)
    if (function == installers[i].stand_in)
      return true;
  return false;
}

bool
ccfi_signal_entry_p (uintptr_t address)
{
  for (size_t i = 0; i < ARRAY_LENGTH (installers); i++)
    if (address == (uintptr_t)installers[i].ours)
      return true;
  return ccfi_signal_stub_p (address);
}
