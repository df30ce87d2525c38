/* The files that log= and stats= name.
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

/* Whether FD is the file that stats= named at start-up.  */
bool ccfi_stats_share_file_p (long fd);

/* These return minus the number of an error, if there is one.  */
long ccfi_hold_stats (void);
long ccfi_append_to_stats (const char *text, size_t size);

#endif
