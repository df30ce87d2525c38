/* lld puts .rodata before the index of unwind entries, and sorts the index
   wrongly if an entry describes something there, as the vault's does.
   SPDX-License-Identifier: MIT  */

SECTIONS
{
  .ccfi.vault : { *(.rodata.ccfi_vault) }
}
INSERT AFTER .eh_frame;
