/* Gathers the runtime's code for libccfi.a, so that it can tell that from the
   rest of a program.
   SPDX-License-Identifier: MIT  */

SECTIONS
{
  .text :
  {
    HIDDEN (ccfi_code_start = .);
    *(.text .text.*)
    HIDDEN (ccfi_code_end = .);
  }
}
