/* Stand-ins for qsort and qsort_r that keep tags with their records.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SORT_H
#define CCFI_SORT_H

#include <stdlib.h>

/* A static program with its own must not pull in libc's for our sake.  */
#pragma weak qsort
#pragma weak qsort_r

/* Find out whose they are.  */
void ccfi_sort_start (void);

void ccfi_qsort (void *records, size_t count, size_t size,
		 int (*compare) (const void *, const void *));
void ccfi_qsort_r (void *records, size_t count, size_t size,
		   int (*compare) (const void *, const void *, void *),
		   void *argument);

/* The comparison that they hand to libc.  */
int ccfi_compare_pointed_to (const void *a, const void *b, void *data);

#endif
