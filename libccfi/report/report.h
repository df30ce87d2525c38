/* Reporting a violation.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_REPORT_H
#define CCFI_REPORT_H

#include "libccfi/support/runtime.h"

enum __attribute__ ((packed)) ccfi_jump
{
  CCFI_NO_JUMP,
  CCFI_SWITCH,
  CCFI_GOTO
};

/* A use of a secret outside every gate.  */
enum __attribute__ ((packed)) ccfi_trespass
{
  CCFI_NO_TRESPASS,
  CCFI_SECRET_READ,
  CCFI_SECRET_WRITTEN
};

struct ccfi_violation
{
  /* Loose for a pointer that failed the loose check, and runtime for a
     signal handler or context.  */
  enum ccfi_domain domain;
  uintptr_t value;
  uintptr_t slot;   /* Or 0.  */
  const char *name; /* Of the slot, or null.  */
  uintptr_t caller; /* The code that asked for the check, or 0.  */
  /* The load's, as in struct ccfi_load; a loose check has just a type hash. */
  uint32_t access;
  uint32_t node;
  /* In audit mode: the value was the stub with this number, less one.  */
  uint32_t earlier;
  /* For a pointer in a slot: to make that loose would not let it pass.  */
  bool no_valid_target;
  enum ccfi_jump jump; /* One of these has no domain.  */
  /* Nor has this.  Its value is 0, or the code that allocated the secret.  */
  enum ccfi_trespass trespass;
  const char *likely_writer; /* Or null.  */
};

/* Print one line and die by SIGABRT, with no code of the program run.  In
   audit mode print it only once for its site, and return.  */
void ccfi_report (const struct ccfi_violation *violation);

/* Likewise for the return address in SLOT.  */
void ccfi_report_return (uintptr_t caller, uintptr_t slot);

/* Likewise for the RIP, rsp or rbp in a jmp_buf or ucontext_t at BUFFER.  */
void ccfi_report_resume (uintptr_t caller, uintptr_t rip, uintptr_t buffer);

/* Likewise for the INDEX of a switch, if checks are on.  */
void ccfi_report_index (uintptr_t index, uintptr_t caller);

/* Whether audit mode has reported VIOLATION's site already.  */
bool ccfi_reported_p (const struct ccfi_violation *violation);

#endif
