/* All that differs between the versions of GCC that we support.  Include
   gcc.h, not this.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_VERSIONS_H
#define CCFI_VERSIONS_H

namespace ccfi
{

/* Whether __builtin_apply can be told to leave out an argument register.  */
const bool apply_can_skip_registers = GCCPLUGIN_VERSION_MAJOR >= 13;

/* Return the name of the file that predefined macros come from.  */
inline const char *
builtin_file_name ()
{
#if GCCPLUGIN_VERSION_MAJOR >= 13
  return special_fname_builtin ();
#else
  return _ ("<built-in>");
#endif
}

/* Whether FN must leave every register as it was.  */
inline bool
keeps_all_registers_p (const function *fn)
{
#if GCCPLUGIN_VERSION_MAJOR >= 14
  return fn->machine->call_saved_registers == TYPE_NO_CALLER_SAVED_REGISTERS;
#else
  return fn->machine->no_caller_saved_registers;
#endif
}

/* Turn -Werror on or off, and return whether it was on.  */
inline bool
exchange_werror (bool on)
{
#if GCCPLUGIN_VERSION_MAJOR >= 14
  bool was_on = global_dc->warning_as_error_requested_p ();
  global_dc->set_warning_as_error_requested (on);
  return was_on;
#else
  return std::exchange (global_dc->warning_as_error_requested, on);
#endif
}

/* Call this after a check that may have given an error as the interprocedural
   passes start.  GCC 12 would go on with some of them, and crash.  */
inline void
stop_if_seen_error ()
{
#if GCCPLUGIN_VERSION_MAJOR < 13
  if (seen_error ())
    {
      diagnostic_finish (global_dc);
      exit (FATAL_EXIT_CODE);
    }
#endif
}

} // namespace ccfi

#endif
