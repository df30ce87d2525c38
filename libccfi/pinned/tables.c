/* The tables of tags and facts.  They are ld.so's, or a static program's, so
   that each copy of libc in a process finds the same ones.
   SPDX-License-Identifier: MIT  */

#include "libccfi/tags/table.h"

struct ccfi_tables _dl_ccfi_tables;
