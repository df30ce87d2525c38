/* Reports that say what would help, should they be false alarms.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_DIAGNOSIS_H
#define CCFI_DIAGNOSIS_H

#include "libccfi/report/report.h"

/* As ccfi_report, for a pointer that is about to be used.  */
void ccfi_report_use (struct ccfi_violation violation);

/* Stub number INDEX was called.  In audit mode, return where to go on.  */
uintptr_t ccfi_refusal_called (size_t index);

#endif
