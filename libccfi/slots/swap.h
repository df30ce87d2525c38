/* Exchanging bytes of no known type, with their tags.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SWAP_H
#define CCFI_SWAP_H

#include <stddef.h>

/* The SIZE bytes at A and at B must not overlap.  */
void ccfi_swap (char *a, char *b, size_t size);

#endif
