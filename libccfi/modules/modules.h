/* The program and its shared objects.  Those that can never be unloaded are
   sealed at start-up; for the rest we ask the loader, whose list is writable.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_MODULES_H
#define CCFI_MODULES_H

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
  uintptr_t start;
  uintptr_t end;
  uintptr_t bias; /* What the loader added to its addresses.  */
  const Elf64_Phdr *headers;
  size_t header_count;
  const char *path; /* Empty for the program.  */
  enum ccfi_module_role role;
  bool has_records;
  bool sealed;
};

/* Fill in ccfi_state's list of modules.  */
void ccfi_modules_start (void);

/* Describe in *MODULE the one that spans ADDRESS, if one does.  */
bool ccfi_module_find (uintptr_t address, struct ccfi_module *module);

typedef bool ccfi_module_test (const struct ccfi_module *module, void *data);

/* Whether TEST holds for some module.  They are tried in search order.  */
bool ccfi_module_any (ccfi_module_test *test, void *data);

/* The callback that it hands to dl_iterate_phdr.  */
struct dl_phdr_info;
int ccfi_test_under_lock (struct dl_phdr_info *info, size_t size,
			  void *search);

/* Return the last part of PATH.  */
const char *ccfi_file_name (const char *path);

/* Return a number that changes with the set of loaded modules.  */
uint64_t ccfi_module_generation (void);

/* Return MODULE's first program header of TYPE, or null.  */
const Elf64_Phdr *ccfi_module_header (const struct ccfi_module *module,
				      uint32_t type);

/* Return the PF_ rights that ADDRESS has in MODULE after relocation.  */
unsigned ccfi_module_rights (const struct ccfi_module *module,
			     uintptr_t address);

/* Return where the 32-bit offset at FIELD leads, counted from FIELD.  */
static inline uintptr_t
ccfi_relative_target (uintptr_t field)
{
  typedef int32_t __attribute__ ((aligned (1), may_alias)) any_offset;
  return field + *(const any_offset *)field;
}

/* Whether ADDRESS is in the read-only part of any module.  */
bool ccfi_read_only_p (uintptr_t address);

#endif
