/* Writing lines for the user, and ending the process.  Memory may be corrupt
   by now, so there is no stdio here and no heap.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_OUTPUT_H
#define CCFI_OUTPUT_H

#include "libccfi/support/runtime.h"

struct ccfi_line
{
  char text[1536];
  size_t length;
};

void ccfi_begin (struct ccfi_line *line, const char *text);
void ccfi_add (struct ccfi_line *line, const char *text);
void ccfi_add_bytes (struct ccfi_line *line, const char *text, size_t length);
void ccfi_add_number (struct ccfi_line *line, uintptr_t number, unsigned base);

/* Write LINE to stderr.  */
void ccfi_print (struct ccfi_line *line);

/* Append LINE to the log.  Return whether there is one and that worked.  */
bool ccfi_log (struct ccfi_line *line);

/* From here on no handler of the program runs, not even for a fault.  */
void ccfi_block_signals (void);

/* Die by SIGABRT.  */
_Noreturn void ccfi_abort (void);

/* Print MESSAGE, and die by SIGABRT.  */
_Noreturn void ccfi_fatal (const char *message);

/* Print why the program cannot be protected, and the remedy, and exit.  */
_Noreturn void ccfi_refuse_to_start (const char *reason);

#endif
