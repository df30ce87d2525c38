/* For ld -r.  The runtime shares a module with libc, so its code needs bounds of
   its own: none of it is a valid target for the program's pointers.
   SPDX-License-Identifier: MIT  */

SECTIONS
{
  .text 0 :
  {
    ccfi_code_start = .;
    *(.text.ccfi_guard_page)
    *(.text .text.*)
    ccfi_code_end = .;
  }
}
