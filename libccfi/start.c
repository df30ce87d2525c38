/* Start-up of the runtime, and of each hardened module.
   SPDX-License-Identifier: MIT  */

#include "libccfi/evidence/memo.h"
#include "libccfi/evidence/nodes.h"
#include "libccfi/include/landmarks.h"
#include "libccfi/loose/fast.h"
#include "libccfi/modules/late.h"
#include "libccfi/modules/own-copy.h"
#include "libccfi/modules/references.h"
#include "libccfi/modules/rivals.h"
#include "libccfi/options.h"
#include "libccfi/report/stats.h"
#include "libccfi/slots/statics.h"
#include "libccfi/support/log.h"
#include "libccfi/support/memory.h"
#include "libccfi/support/output.h"
#include "libccfi/support/random.h"
#include "libccfi/support/secrets.h"
#include "libccfi/support/system.h"
#include "libccfi/support/valgrind.h"
#include "libccfi/tags/tags.h"
#include "libccfi/wrappers/heap.h"
#include "libccfi/wrappers/redirect.h"
#include "libccfi/wrappers/signals.h"
#include "libccfi/wrappers/sort.h"

struct ccfi_state ccfi_state;

/* An alias for a member has no spelling in C.  */
__attribute__ ((used)) static void
export_return_mask (void)
{
  __asm__ (".globl __ccfi_return_mask\n"
	   ".set __ccfi_return_mask, ccfi_state + %c0\n"
	   ".type __ccfi_return_mask, @object\n"
	   ".size __ccfi_return_mask, 16"
	   :
	   : "i"(CCFI_STATE_RETURN_MASK));
}

/* Return whether a module uses secrets.  */
static bool
start_protection (uintptr_t block)
{
  ccfi_system_start ();
  ccfi_memory_start ();
  ccfi_nodes_start ();
  ccfi_log_start ();
  ccfi_key_start ();
  ccfi_modules_start (block);
  ccfi_references_start ();
  ccfi_heap_start ();
  ccfi_sort_start ();
  ccfi_signals_start ();
  /* One module's constructor may use the statics of any other.  */
  bool has_secrets = false;
  for (size_t i = 0; i < ccfi_state.module_count; i++)
    has_secrets |= ccfi_start_statics (&ccfi_state.modules[i]);
  ccfi_fast_start ();
  return has_secrets;
}

/* ThreadSanitizer's versions of libc's routines crash until it has started,
   and we run even before its entry in .preinit_array.  */
static void
start_sanitizer (void)
{
#if !CCFI_RUNTIME_IN_LIBC
  extern void __tsan_init (void) __attribute__ ((weak));
  if (__tsan_init)
    __tsan_init ();
#endif
}

static void start_module (int argc, char **argv, char **environment,
			  uintptr_t block);

/* libccfi.so is linked with -z initfirst.  In a static program, and in the
   pinned libc, the module's own first constructor gets here.  */
static void
start_runtime (char **environment, uintptr_t block)
{
  if (ccfi_state.mode != CCFI_STARTING)
    return;

  start_sanitizer ();
  struct ccfi_options options = ccfi_read_options (environment);
  ccfi_state.require_xom = options.require_xom;
  ccfi_state.no_syslog = options.no_syslog;
  ccfi_state.module_start = (uintptr_t)start_module;
  ccfi_state.under_valgrind
      = ccfi_ask_valgrind (CCFI_RUNNING_ON_VALGRIND, NULL, 0);
  ccfi_random_start ();
  ccfi_redirect_start ();
  ccfi_output_start ();
  if (ccfi_state.stats_path)
    ccfi_counting_start (options.mode);
  bool has_secrets = options.mode != CCFI_OFF && start_protection (block);
  ccfi_state.mode = options.mode;
  ccfi_state.mode_locked = options.locked;
  /* ccfi-check --pid finds this code in the process, and the mode from it.  */
  __asm__ ("1:\n" CCFI_LANDMARK ("start", "1b")
	       CCFI_LANDMARK ("mode", "ccfi_state + %c0")
		   CCFI_LANDMARK ("locked", "ccfi_state + %c1")
	   :
	   : "i"(offsetof (struct ccfi_state, mode)),
	     "i"(offsetof (struct ccfi_state, mode_locked)));
  ccfi_seal (&ccfi_state, sizeof ccfi_state);
  /* A second copy of libc may be unloaded again.  */
  if (options.mode != CCFI_OFF && ccfi_first_runtime_p ())
    ccfi_lock_at_start (&ccfi_state, sizeof ccfi_state);
  if (CCFI_HAS_SECRETS && has_secrets)
    for (size_t i = 0; i < ccfi_state.module_count; i++)
      ccfi_close_secrets (&ccfi_state.modules[i]);
  if (ccfi_state.stats_path)
    ccfi_stats_start ();
}

static bool
welcome (const struct ccfi_module *module, void *data)
{
  (void)data;
  ccfi_sign_early (module);
  return false;
}

static void
start_module (int argc, char **argv, char **environment, uintptr_t block)
{
  (void)argc;
  (void)argv;
  if (block & CCFI_MODULE_ENDS)
    {
      ccfi_late_ending (block);
      return;
    }
  start_runtime (environment, block);
  ccfi_signals_start_module ();
  struct ccfi_module module;
  if (!ccfi_checking_p () || ccfi_permanent_module (block)
      || !ccfi_late_starting (block, &module))
    return;
  if (ccfi_start_statics (&module) && CCFI_HAS_SECRETS)
    ccfi_close_secrets (&module);
  ccfi_late_any (welcome, NULL);
}

CCFI_EXPORT __typeof__ (start_module) CCFI_MODULE_START
    __attribute__ ((alias ("start_module")));

#if !CCFI_RUNTIME_IN_LIBC
/* The program's own copy may have taken over all our symbols.  If it has only
   some, starting leads to the message about two runtimes.  */
__attribute__ ((constructor)) static void
start_library (int argc, char **argv, char **environment)
{
  (void)argc;
  (void)argv;
  if (!ccfi_own_copy_p () || CCFI_MODULE_START == start_module)
    start_runtime (environment, 0);
}

CCFI_COLD void
ccfi_start_in_program (int argc, char **argv, char **environment)
{
  start_library (argc, argv, environment);
  if (ccfi_checking_p ())
    ccfi_refuse_hidden_sigaction (&ccfi_state.modules[0]);
}
#endif

void
__ccfi_opened (void *handle)
{
  if (handle && ccfi_checking_p () && ccfi_late_opened (handle))
    ccfi_note_hardened_change ();
}
