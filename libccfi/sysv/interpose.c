/* sigaction and signal under libc's names, for the handlers of stock code, and
   their stand-ins for hardened code.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/modules.h"
#include "libccfi/wrappers/redirect.h"
#include "libccfi/wrappers/signals.h"

/* libc's own, by names that we do not interpose.  */
extern int __sigaction (int, const struct sigaction *, struct sigaction *);
#define libc_sigaction __sigaction
#define libc_signal ssignal
#define libc_sysv_signal sysv_signal

static sighandler_t
install_bsd_handler (int number, sighandler_t handler)
{
  struct ccfi_disposition previous = ccfi_handler_of (number);
  return ccfi_reveal_handler (
      libc_signal (number, ccfi_enter_handler (number, handler, false)),
      previous);
}

/* What signal means under a strict -std= option.  */
static sighandler_t
install_sysv_handler (int number, sighandler_t handler)
{
  struct ccfi_disposition previous = ccfi_handler_of (number);
  return ccfi_reveal_handler (
      libc_sysv_signal (number, ccfi_enter_handler (number, handler, false)),
      previous);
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
INTERPOSE (__sysv_signal, install_sysv_handler);

static const struct installer
{
  ccfi_code global; /* Whatever the name binds to in this process.  */
  ccfi_code ours;
  ccfi_code libc;
  ccfi_code stand_in;
} installers[]
    = { { (ccfi_code)sigaction, (ccfi_code)install_action,
	  (ccfi_code)libc_sigaction, (ccfi_code)ccfi_checked_sigaction },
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

void
ccfi_note_signal_stand_ins (void)
{
  for (size_t i = 0; i < ARRAY_LENGTH (installers); i++)
    {
      ccfi_note_stand_in (installers[i].ours);
      ccfi_note_stand_in (installers[i].libc);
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
  return address == (uintptr_t)ccfi_signal_trampoline;
}
