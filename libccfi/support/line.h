/* A line for the user.  Memory may be corrupt by now, so there is no stdio
   here and no heap.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_LINE_H
#define CCFI_LINE_H

#include "libccfi/support/runtime.h"

#include <elf.h>

struct ccfi_line
{
  /* A report with five names of the greatest length fits.  */
  char text[3072];
  size_t length;
  bool dying; /* It says why the process ends.  */
};

void ccfi_begin (struct ccfi_line *line, const char *text);
void ccfi_add (struct ccfi_line *line, const char *text);
void ccfi_add_bytes (struct ccfi_line *line, const char *text, size_t length);
void ccfi_add_number (struct ccfi_line *line, uintptr_t number, unsigned base);

size_t ccfi_digit_count (uintptr_t number, unsigned base);

/* These give the last COUNT digits of NUMBER.  */
void ccfi_write_digits (char *digits, uintptr_t number, unsigned base,
			size_t count);
void ccfi_add_digits (struct ccfi_line *line, uintptr_t number, unsigned base,
		      size_t count);

/* Add " [build-id HEX]", if the module with these HEADERS has one.  */
void ccfi_add_build_id (struct ccfi_line *line, uintptr_t bias,
			const Elf64_Phdr *headers, size_t header_count);

const char *ccfi_program_path (void);

/* Make one write, so that the lines of threads and processes do not mix, for a
   process that goes on.  Return its result.  */
long ccfi_write_unnoticed (long fd, const char *text, size_t size);

/* Write LINE to FD, and return whether that worked.  */
bool ccfi_write_line (long fd, struct ccfi_line *line);

#endif
