/* A file that catches the reports of all modules below its directory, whatever
   their options.  A package's tests may clear the environment, and hide
   stderr. SPDX-License-Identifier: MIT  */

#ifndef CCFI_CATCHER_H
#define CCFI_CATCHER_H

#include "libccfi/support/line.h"

/* Append LINE to the nearest one above the file PATH, if there is any.  */
void ccfi_offer_to_catcher (struct ccfi_line *line, const char *path);

#endif
