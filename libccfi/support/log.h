/* The file that log= names.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_LOG_H
#define CCFI_LOG_H

#include "libccfi/support/line.h"

void ccfi_log_start (void);

/* The process is about to change its user, root or sandbox: keep the log open,
   if there is one.  */
void ccfi_hold_log (void);

/* Append LINE to the log, and return whether that worked.  */
bool ccfi_append_to_log (struct ccfi_line *line);

#endif
