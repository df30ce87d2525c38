/* One module, the program or a shared object, as its ELF headers describe it.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_MODULE_H
#define CCFI_MODULE_H

#include "libccfi/support/runtime.h"

#include <elf.h>

enum ccfi_module_role
{
  CCFI_MODULE_STOCK,
  CCFI_MODULE_HARDENED, /* Stock objects may be linked into it too.  */
  CCFI_MODULE_BASE,	/* ld.so, libc and what it loads, GCC's libraries.  */
  CCFI_MODULE_RUNTIME	/* libccfi.so.  */
};

struct ccfi_module
{
  uintptr_t start; /* Both are multiples of the page size.  */
  uintptr_t end;
  uintptr_t bias; /* What the loader added to its addresses.  */
  const Elf64_Phdr *headers;
  size_t header_count;
  const char *path; /* Empty for the program.  */
  /* Its first block of records, or null, and the size of them all.  */
  const uint32_t *records;
  size_t records_size;
  /* If not null, checks read this and not the module, which may be gone.  */
  const struct ccfi_digest *digest;
  enum ccfi_module_role role;
  bool wholly_fast; /* It is hardened, but signs nothing.  */
  bool permanent;   /* It is never unloaded.  */
};

/* Complete MODULE, of which the bias, the headers and the path are known.
   BLOCK is null, or a block of records that may be MODULE's.  */
void ccfi_module_describe (struct ccfi_module *module, uintptr_t block);

/* Likewise from nothing but its mapped FILE.  Return whether that worked.  */
bool ccfi_module_read (struct ccfi_module *module, const Elf64_Ehdr *file,
		       const char *path, uintptr_t block);

/* Return MODULE's first program header of TYPE, or null.  */
const Elf64_Phdr *ccfi_module_header (const struct ccfi_module *module,
				      uint32_t type);

/* Return the header of MODULE's segment that holds ADDRESS, or null.  */
const Elf64_Phdr *ccfi_module_segment (const struct ccfi_module *module,
				       uintptr_t address);

/* Return the PF_ rights that ADDRESS has in MODULE after relocation.  */
unsigned ccfi_module_rights (const struct ccfi_module *module,
			     uintptr_t address);

/* Return the PF_ rights of ADDRESS's page, RELRO aside.  A segment's first and
   last pages also map what lies beside it in the file.  */
unsigned ccfi_module_page_rights (const struct ccfi_module *module,
				  uintptr_t address);

/* Return MODULE's path, also if it is the program.  */
const char *ccfi_path_of (const struct ccfi_module *module);

/* Return the last part of PATH.  */
const char *ccfi_file_name (const char *path);

/* Return where the 32-bit offset at FIELD leads, counted from FIELD.  */
static inline uintptr_t
ccfi_relative_target (uintptr_t field)
{
  typedef int32_t __attribute__ ((aligned (1), may_alias)) any_offset;
  return field + *(const any_offset *)field;
}

static inline uintptr_t
ccfi_page_end (uintptr_t end)
{
  return (end + CCFI_PAGE_SIZE - 1) & -CCFI_PAGE_SIZE;
}

#endif
