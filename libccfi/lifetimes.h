/* Following memory that is freed or moved by an allocator.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_LIFETIMES_H
#define CCFI_LIFETIMES_H

/* Find out whether malloc_usable_size can be trusted.  */
void ccfi_lifetimes_start (void);

#endif
