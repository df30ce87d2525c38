/* What is known of the program's pages, and giving back the memory that their
   tags took.  Corrupting it can only lose tags, or keep them.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_PAGES_H
#define CCFI_PAGES_H

#include "libccfi/support/runtime.h"

/* An anonymous page is private, and has no file: its contents cannot come back
   after munmap.  Give or take that mark for the SIZE bytes at START, whole
   pages of the caller's.  For lack of memory, some may stay without it.  */
void ccfi_mark_anonymous (uintptr_t start, size_t size, bool marked);

/* Whether all such pages have it.  */
bool ccfi_anonymous_p (uintptr_t start, size_t size);

/* The caller owns the SIZE bytes at START, and has dropped their tags.  Give
   back the leaves of the whole pages among them.  Each goes only once, so that
   a loop does not pay for it again.  */
void ccfi_discard_leaves (uintptr_t start, size_t size);

#endif
