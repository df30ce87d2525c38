/* Two runtimes must never share a process.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/rivals.h"

#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/records.h"
#include "libccfi/support/output.h"

#include <string.h>

__attribute__ ((noinline)) _Noreturn static void
refuse (const struct ccfi_module *module, const char *runtime,
	const char *remedy)
{
  struct ccfi_line line = { .length = 0 };
  ccfi_add (&line, *module->path ? module->path : "the program");
  ccfi_add (&line, " uses ");
  ccfi_add (&line, runtime);
  ccfi_add (&line, ", and two runtimes cannot share a process; ");
  ccfi_add (&line, remedy);
  ccfi_refuse_to_start (line.text);
}

void
ccfi_refuse_other_version (const struct ccfi_module *module)
{
  const char *needed = ccfi_needed_like (module, "libccfi.so.");
  if (needed && strcmp (needed, CCFI_SONAME) != 0)
    refuse (module, needed, "rebuild it for " CCFI_SONAME);
}

static bool
constructor_p (const struct ccfi_record *record, void *data)
{
  (void)data;
  return ccfi_record_kind (record) == CCFI_RECORD_CONSTRUCTOR;
}

void
ccfi_refuse_other_copy (const struct ccfi_module *module)
{
  /* Each pinned libc has the runtime, and they share their tables.  A module
     that protects only its returns counts as stock, but has a constructor.  */
  if (!CCFI_RUNTIME_IN_LIBC
      && (module->role == CCFI_MODULE_HARDENED
	  || (module->role == CCFI_MODULE_STOCK
	      && ccfi_record_any (module, constructor_p, NULL)))
      && !ccfi_starts_with_p (module, ccfi_state.module_start))
    refuse (module, "another copy of libccfi",
	    "link each part to " CCFI_SONAME ", or let all see the program's "
	    "copy, with no version script or RTLD_DEEPBIND");
}

static bool
plainly_named_p (const struct ccfi_function_symbol *symbol, void *name)
{
  return !symbol->versioned && strcmp (symbol->name, name) == 0;
}

CCFI_COLD void
ccfi_refuse_hidden_sigaction (const struct ccfi_module *program)
{
  static const char names[][14]
      = { "sigaction",	 "signal",	  "bsd_signal", "ssignal",
	  "sysv_signal", "__sysv_signal", "sigset" };
  for (size_t i = 0; i < ARRAY_LENGTH (names); i++)
    if (!ccfi_function_symbol_any (program, plainly_named_p, (void *)names[i]))
      ccfi_refuse_to_start (
	  "its version script keeps libccfi's sigaction, or its kin, from "
	  "the libraries; drop that, or -static-libccfi");
}
