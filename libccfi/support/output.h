/* Where lines for the user go, and ending the process.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_OUTPUT_H
#define CCFI_OUTPUT_H

#include "libccfi/support/line.h"

/* Note which file stderr is.  */
void ccfi_output_start (void);

/* A sandbox may be about to hide what descriptor 2 is: note that now.  */
void ccfi_look_at_stderr (void);

/* Write LINE to stderr, unless descriptor 2 has become a file or socket of
   the program's own.  */
void ccfi_print (struct ccfi_line *line);

/* LINE says why the process ends.  It goes to stderr, to the log and, unless
   stderr is a terminal, to syslog.  All signals must be blocked.  */
void ccfi_announce (struct ccfi_line *line);

/* Likewise for a process that goes on.  A log then takes the others' place. */
void ccfi_record (struct ccfi_line *line);

/* From here on no handler of the program runs, not even for a fault.  */
void ccfi_block_signals (void);

/* Die by SIGABRT.  */
_Noreturn void ccfi_abort (void);

/* Announce MESSAGE, and die by SIGABRT.  */
_Noreturn void ccfi_fatal (const char *message);

/* Announce why the program cannot be protected, and the remedy, and exit.  */
_Noreturn void ccfi_refuse_to_start (const char *reason);

#endif
