/* Following memory that is freed or moved by an allocator.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_LIFETIMES_H
#define CCFI_LIFETIMES_H

#include <stddef.h>
#include <stdint.h>

/* Drop the tags of the slots that start in the SIZE bytes at START.  */
void ccfi_drop (void *start, size_t size);

/* Likewise, and give back the memory that they took.  */
void ccfi_vacate (void *start, size_t size);

/* For light.S.  */
void ccfi_drop_slowly (uintptr_t caller, void *start, size_t size);

#endif
