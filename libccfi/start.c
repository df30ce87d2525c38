/* Start-up of the runtime, and of each hardened module.
   SPDX-License-Identifier: MIT  */

#include "callable.h"
#include "lifetimes.h"
#include "memory.h"
#include "options.h"
#include "output.h"
#include "signals.h"
#include "statics.h"
#include "system.h"
#include "tags.h"

struct ccfi_state ccfi_state;

/* A tag made with the placeholder is worthless under the real key.  A pointer
   becomes loose, since its slot may be gone; data has no such state.  */
static void
renew_early_tag (uint64_t *place, uintptr_t granule, void *data)
{
  (void)data;
  uint64_t tag = ccfi_tag_read (place);
  uintptr_t slot = ccfi_tag_slot (tag, granule);
  if (ccfi_domain_of (tag) == CCFI_DOMAIN_DATA)
    ccfi_sign_slot (slot, ccfi_read_slot (slot, tag),
		    tag & CCFI_TAG_KIND_MASK);
  else
    ccfi_mark_loose (slot, 0);
}

static void
start_protection (bool require_xom)
{
  ccfi_vault_open ();
  if (require_xom && !ccfi_vault_hidden_p ())
    ccfi_refuse_to_start ("require_xom=1 is set, but no protection key (PKU) "
			  "hides the MAC key from reads");
  ccfi_table_visit_all (renew_early_tag, NULL);
  ccfi_modules_start ();
  ccfi_callable_start ();
  ccfi_lifetimes_start ();
  ccfi_signals_start ();
  /* One module's constructor may use the statics of any other.  */
  for (size_t i = 0; i < ccfi_state.module_count; i++)
    ccfi_sign_statics (&ccfi_state.modules[i]);
}

/* libccfi.so is linked with -z initfirst.  In a static program the module's
   own first constructor gets here earlier.  */
__attribute__ ((constructor)) static void
start_runtime (int argc, char **argv, char **environment)
{
  (void)argc;
  (void)argv;
  if (ccfi_state.mode != CCFI_STARTING)
    return;

  struct ccfi_options options = ccfi_read_options (environment);
  if (options.mode != CCFI_OFF)
    start_protection (options.require_xom);
  ccfi_state.mode = options.mode;
  ccfi_seal (&ccfi_state, sizeof ccfi_state);
  if (options.mode != CCFI_OFF)
    ccfi_syscall (SYS_mseal, (long)&ccfi_state, sizeof ccfi_state, 0);
}

CCFI_EXPORT void CCFI_SYSV_MODULE_START (int argc, char **argv,
					 char **environment, uintptr_t inside);

void
CCFI_SYSV_MODULE_START (int argc, char **argv, char **environment,
			uintptr_t inside)
{
  start_runtime (argc, argv, environment);
  struct ccfi_module module;
  if (ccfi_checking_p () && ccfi_module_find (inside, &module)
      && !module.sealed)
    ccfi_sign_statics (&module);
}
