/* All that the shared code knows of its ABI.  sysv/variant.h and
   pinned/variant.h each define these names.

   Properties, 0 or 1:
     CCFI_KEY_IN_REGISTERS  The key is older than our start-up, cannot be
			    switched off, and is saved in signal frames.
     CCFI_BASE_IS_HARDENED  libc and GCC's libraries sign what they store.
     CCFI_RUNTIME_IN_LIBC   There is no libccfi.so; each libc has a copy.
     CCFI_HAS_SECRETS	    It has all that support/secrets.h declares.

   Constants:
     CCFI_MODULE_START	    Where a module's first constructor jumps.
     CCFI_LIBC_SIGACTION    libc's own, by a name that does not lead to us.
     CCFI_FREE_VECTORS	    How many xmm registers are only the program's.

   For C:
     CCFI_KEY_PAGE	    The execute-only page.
     CCFI_OWN_STAND_INS	    Pairs of a routine and its stand-in, which the
			    other ABI does without.
     ccfi_mac (BLOCK)	    Return its MAC.
     ccfi_verify (BLOCK, TAG)
			    Whether TAG has that.  It compares where a signal
			    frame gives nothing away; elsewhere, the right MAC
			    for a corrupt pointer could reach memory.
     ccfi_tables ()	    Return the roots of all that has a MAC.
     ccfi_in_vault_p (ADDRESS)
			    Whether it is our code, though listed as data.
     ccfi_runtime_code_p (ADDRESS, IN_LIBCCFI_SO)
			    Whether it is in the runtime's code.
     ccfi_allow_setcontext (FRAME)
			    Let a handler leave its signal's FRAME that way.

   For assembly:
     CCFI_KEEPER	    The vector in which a return address may wait.
     CCFI_ARGUMENT_VECTORS, CCFI_OTHER_VECTORS
			    The numbers of the vectors that C may change.
     CCFI_VERIFY	    ccfi_verify as a routine, for the block rdi and
			    rsi and the tag rdx.  It answers in ZF, and
			    changes r11.
     CCFI_VERIFY_VECTORS    The numbers of the vectors that it changes.
     tables_in REGISTER	    As ccfi_tables.
     sign_slow_frame, leave_slow_frame
			    Around a light routine's call of C; see light.S.

   SPDX-License-Identifier: MIT  */

#ifndef CCFI_VARIANT_H
#define CCFI_VARIANT_H

#include "libccfi/include/abi.h"
#include "libccfi/include/format.h"

#ifndef __ASSEMBLER__

#include "libccfi/support/compiler.h"

#include <stdbool.h>

/* Make the key ready for use, or refuse to start.  */
void ccfi_key_start (void);

/* Whether ADDRESS is one of the few in libccfi that a program can come by.  */
bool ccfi_signal_entry_p (uintptr_t address);

#endif

#ifdef __CCFI_PINNED__
#include "libccfi/pinned/variant.h"
#else
#include "libccfi/sysv/variant.h"
#endif

#endif
