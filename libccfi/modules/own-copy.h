/* A program may have libccfi.a in it, and still load libccfi.so.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_OWN_COPY_H
#define CCFI_OWN_COPY_H

#include "libccfi/support/runtime.h"

/* Only libccfi.a has this.  A linker exports it only along with all the other
   symbols of libccfi.so, which then stays idle.  It is named for their
   version, so that a later libccfi.so can tell whether the program has them
   all.  */
extern const char __ccfi_own_copy_2 CCFI_EXPORT __attribute__ ((weak));

static inline bool
ccfi_own_copy_p (void)
{
  return !CCFI_RUNTIME_IN_LIBC && &__ccfi_own_copy_2;
}

#endif
