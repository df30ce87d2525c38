/* Two runtimes must never share a process.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/rivals.h"

#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/records.h"
#include "libccfi/support/output.h"

#include <string.h>

__attribute__ ((noinline)) _Noreturn static void
refuse (const struct ccfi_module *module, const char *runtime)
{
  struct ccfi_line line = { .length = 0 };
  ccfi_add (&line, *module->path ? module->path : "the program");
  ccfi_add (&line, " uses ");
  ccfi_add (&line, runtime);
  ccfi_add (&line, ", and two runtimes cannot share a process; rebuild it "
		   "for " CCFI_SONAME);
  ccfi_refuse_to_start (line.text);
}

void
ccfi_refuse_other_version (const struct ccfi_module *module)
{
  const char *needed = ccfi_needed_like (module, "libccfi.so.");
  if (needed && strcmp (needed, CCFI_SONAME) != 0)
    refuse (module, needed);
}

void
ccfi_refuse_other_copy (const struct ccfi_module *module)
{
  /* Each pinned libc has the runtime, and they share their tables.  */
  if (!CCFI_RUNTIME_IN_LIBC && module->role == CCFI_MODULE_HARDENED
      && !ccfi_starts_with_p (module, ccfi_state.module_start))
    refuse (module, "another copy of libccfi");
}
