/* The line that stats= asks for.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_STATS_H
#define CCFI_STATS_H

/* Make room for the counts.  */
void ccfi_counting_start (void);

/* Have the line written at exit, or say why it cannot be.  */
void ccfi_stats_start (void);

#endif
