/* Start-up of the runtime, and of each hardened module.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/landmarks.h"
#include "libccfi/loose/callable.h"
#include "libccfi/options.h"
#include "libccfi/slots/statics.h"
#include "libccfi/support/log.h"
#include "libccfi/support/memory.h"
#include "libccfi/support/output.h"
#include "libccfi/support/random.h"
#include "libccfi/support/system.h"
#include "libccfi/tags/tags.h"
#include "libccfi/wrappers/heap.h"
#include "libccfi/wrappers/redirect.h"
#include "libccfi/wrappers/signals.h"
#include "libccfi/wrappers/sort.h"

struct ccfi_state ccfi_state;

static void
start_protection (void)
{
  ccfi_system_start ();
  ccfi_log_start ();
  ccfi_key_start ();
  ccfi_modules_start ();
  ccfi_callable_start ();
  ccfi_heap_start ();
  ccfi_sort_start ();
  ccfi_signals_start ();
  /* One module's constructor may use the statics of any other.  */
  for (size_t i = 0; i < ccfi_state.module_count; i++)
    ccfi_sign_statics (&ccfi_state.modules[i]);
}

/* libccfi.so is linked with -z initfirst.  In a static program, and in the
   pinned libc, the module's own first constructor gets here.  */
#if CCFI_PINNED
#define MODULE_START CCFI_PINNED_MODULE_START
#else
#define MODULE_START CCFI_SYSV_MODULE_START
__attribute__ ((constructor))
#endif
static void
start_runtime (int argc, char **argv, char **environment)
{
  (void)argc;
  (void)argv;
  if (ccfi_state.mode != CCFI_STARTING)
    return;

  struct ccfi_options options = ccfi_read_options (environment);
  ccfi_state.require_xom = options.require_xom;
  ccfi_state.no_syslog = options.no_syslog;
  ccfi_random_start ();
  ccfi_redirect_start ();
  ccfi_output_start ();
  if (options.mode != CCFI_OFF)
    start_protection ();
  ccfi_state.mode = options.mode;
  /* ccfi-check --pid finds this code in the process, and the mode from it.  */
  __asm__ ("1:\n" CCFI_LANDMARK ("start", "1b")
	       CCFI_LANDMARK ("mode", "ccfi_state + %c0")
	   :
	   : "i"(offsetof (struct ccfi_state, mode)));
  ccfi_seal (&ccfi_state, sizeof ccfi_state);
  /* A second copy of libc may be unloaded again.  */
  if (options.mode != CCFI_OFF && ccfi_first_runtime_p ())
    ccfi_lock_mapping (&ccfi_state, sizeof ccfi_state);
}

CCFI_EXPORT void MODULE_START (int argc, char **argv, char **environment,
			       uintptr_t inside);

void
MODULE_START (int argc, char **argv, char **environment, uintptr_t inside)
{
  start_runtime (argc, argv, environment);
  struct ccfi_module module;
  if (ccfi_checking_p () && ccfi_module_find (inside, &module)
      && !module.sealed)
    ccfi_sign_statics (&module);
}
