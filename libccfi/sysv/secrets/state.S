/* The page of struct ccfi_secrets.  It is read-only from the start, since
   dlopen may bring the first secret at any time.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/secrets.h"

#include <cet.h>

	.section .rodata.ccfi_secrets, "a"
	.balign CCFI_PAGE_SIZE
	.globl ccfi_secrets
	.hidden ccfi_secrets
ccfi_secrets:
	.zero CCFI_PAGE_SIZE

	.section .note.GNU-stack, "", @progbits
