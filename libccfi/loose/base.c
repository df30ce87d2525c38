/* What the symbols of the base system say of its functions.
   SPDX-License-Identifier: MIT  */

#include "libccfi/loose/base.h"

#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/unwind.h"

#include <string.h>

/* Any alias may give one away.  tools/ccfi/check has the same list.  */
static bool
dangerous_name_p (const char *name)
{
  static const char prefixes[][18]
      = { "system",	 "popen",	"IO_proc_open", "exec",
	  "fexecve",	 "posix_spawn", "pidfd_spawn",	"wordexp",
	  "rcmd",	 "rexec",	"syscall",	"clone",
	  "ptrace",	 "prctl",	"arch_prctl",	"mprotect",
	  "pkey_",	 "mmap",	"mremap",	"munmap",
	  "madvise",	 "remap_file_", "shmat",	"personality",
	  "dlopen",	 "dlmopen",	"setcontext",	"swapcontext",
	  "makecontext", "longjmp",	"siglongjmp",	"libc_start_main" };
  if (strncmp (name, "_dl_", strlen ("_dl_")) == 0)
    return true;
  name += strspn (name, "_");
  for (size_t i = 0; i < ARRAY_LENGTH (prefixes); i++)
    if (strncmp (name, prefixes[i], strlen (prefixes[i])) == 0)
      return true;
  return false;
}

static bool
dangerous_alias_p (const struct ccfi_function_symbol *symbol, void *target)
{
  return symbol->address == (uintptr_t)target
	 && dangerous_name_p (symbol->name);
}

/* A module that came late is neither libc nor ld.so, and may be gone.  */
bool
ccfi_dangerous_p (const struct ccfi_module *module, uintptr_t target)
{
  return module->permanent
	 && ccfi_function_symbol_any (module, dangerous_alias_p,
				      (void *)target);
}

/* The base system's resolvers only read the processor's features.  */
static bool
resolves_to_p (const struct ccfi_function_symbol *symbol, void *target)
{
  return (symbol->indirect ? ((uintptr_t (*) (void))symbol->address) ()
			   : symbol->address)
	 == (uintptr_t)target;
}

bool
ccfi_exported_p (const struct ccfi_module *module, uintptr_t target)
{
  return module->permanent
	     ? ccfi_function_symbol_any (module, resolves_to_p, (void *)target)
	     : ccfi_unwound_at (module, target).start == target;
}
