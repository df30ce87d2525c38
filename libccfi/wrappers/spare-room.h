/* The room that realloc is asked for beyond what the program wants.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SPARE_ROOM_H
#define CCFI_SPARE_ROOM_H

#include "libccfi/support/runtime.h"

enum
{
  CCFI_LEAST_WITH_SPARE_ROOM = 1024
};

/* BLOCK is about to be freed, or to get another size.  */
void ccfi_forget_request (const void *block);

#endif
