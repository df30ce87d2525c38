/* With -static-libccfi, the runtime starts before all constructors, as
   libccfi.so does.  This has no code, which would lie outside the runtime's.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/own-copy.h"

__attribute__ ((section (".preinit_array"),
		used)) static __typeof__ (ccfi_start_in_program) *const start
    = ccfi_start_in_program;
