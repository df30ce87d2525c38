/* The names of the routines, by which ccfi-check tells the checks in a
   stripped static program.  Only libccfi.a has them.
   SPDX-License-Identifier: MIT  */

#include "libccfi/include/abi.h"
#include "libccfi/include/landmarks.h"

/* By an alias that the makefile gives it, since a shared library cannot hold
   the address of a symbol that may be preempted.  */
#define NAME_TEXT(symbol) __asm__ (CCFI_LANDMARK (#symbol, "own" #symbol));
#define NAME(symbol) NAME_TEXT (symbol)
#define NAME_ROUTINE(name, ...) NAME_TEXT (__ccfi_##name)

__asm__ (CCFI_LANDMARK ("code_start", "ccfi_code_start")
	     CCFI_LANDMARK ("code_end", "ccfi_code_end - 1"));

CCFI_ROUTINES (NAME_ROUTINE)
NAME (CCFI_SYSV_SIGN_RETURN)
NAME (CCFI_SYSV_CHECK_RETURN)
NAME (CCFI_SYSV_RETURN)
NAME (CCFI_SYSV_SIGN_PLAIN)
NAME (CCFI_SYSV_LATE_SIGN_PLAIN)
NAME (CCFI_SYSV_FIRST_SIGN_PLAIN)
NAME (CCFI_SYSV_CHECK_PLAIN)
NAME (CCFI_SYSV_RETURN_PLAIN)
NAME (CCFI_SYSV_CAREFUL_CHECK_RETURN)
NAME (CCFI_SYSV_LATE_SIGN_RETURN)
NAME (CCFI_GATE)
NAME (CCFI_RETURN_FAILED)
NAME (CCFI_INDEX_FAILED)
NAME (CCFI_GOTO_MISSED)
NAME (CCFI_RECHECK_XMM)
NAME (CCFI_RECHECK_YMM)
NAME (CCFI_RECHECK_ZMM)
