/* Lending records to a sort that is not libc's.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_FOREIGN_SORT_H
#define CCFI_FOREIGN_SORT_H

#include <stddef.h>

/* Let COUNT records of SIZE bytes change places unseen.  Return the ticket for
   __ccfi_sorted.  */
size_t ccfi_lend_records (void *records, size_t count, size_t size);

#endif
