/* Sending a line to the system's log.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SYSLOG_H
#define CCFI_SYSLOG_H

#include "libccfi/support/line.h"

/* Send LINE, which says why the process ends if FATAL.  All signals must be
   blocked.  */
void ccfi_send_to_syslog (const struct ccfi_line *line, bool fatal);

#endif
