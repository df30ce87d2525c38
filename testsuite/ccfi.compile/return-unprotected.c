/* What is left out is named, by a note that -Werror lets pass.  */
/* { dg-options "-O2 -Werror" } */
/* clang-format off */
__attribute__ ((naked)) void bare (void) { __asm__ ("ret"); } /* { dg-message "note: .*'bare' unprotected: it is naked" } */
__attribute__ ((no_caller_saved_registers, target ("general-regs-only"))) void keeper (void) {} /* { dg-message "note: .*must preserve every register" } */
/* { dg-final { scan-assembler {__ccfi_return_failed|_return@} 0 } } */
