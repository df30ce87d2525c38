/* Telling the user, and stopping the program.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_REPORT_H
#define CCFI_REPORT_H

#include "runtime.h"

struct ccfi_violation
{
  /* Loose for a pointer that failed the loose check, and runtime for a
     signal handler or context.  */
  enum ccfi_domain domain;
  uintptr_t value;
  uintptr_t slot;   /* Or 0.  */
  const char *name; /* Of the slot, or null.  */
  uintptr_t caller; /* The code that asked for the check, or 0.  */
};

/* These print one line and die by SIGABRT.  No code of the program runs.  */
_Noreturn void ccfi_report (const struct ccfi_violation *violation);
_Noreturn void ccfi_report_return (uintptr_t caller, uintptr_t slot,
				   uintptr_t frame_pointer);
_Noreturn void ccfi_fatal (const char *message);

/* Print why the program cannot be protected, and the remedy, and exit.  */
_Noreturn void ccfi_refuse_to_start (const char *reason);

/* Print BEFORE, the LENGTH bytes of the user's TEXT in quotes, and AFTER.  */
void ccfi_complain (const char *before, const char *text, size_t length,
		    const char *after);

#endif
