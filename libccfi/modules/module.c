/* One module, the program or a shared object, as its ELF headers describe it.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/module.h"

#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/own-copy.h"
#include "libccfi/modules/records.h"
#include "libccfi/support/line.h"

#include <string.h>

const Elf64_Phdr *
ccfi_module_header (const struct ccfi_module *module, uint32_t type)
{
  for (size_t i = 0; i < module->header_count; i++)
    if (module->headers[i].p_type == type)
      return &module->headers[i];
  return NULL;
}

static bool
covers_p (const struct ccfi_module *module, const Elf64_Phdr *header,
	  uintptr_t address)
{
  return address - (module->bias + header->p_vaddr) < header->p_memsz;
}

const Elf64_Phdr *
ccfi_module_segment (const struct ccfi_module *module, uintptr_t address)
{
  for (size_t i = 0; i < module->header_count; i++)
    if (module->headers[i].p_type == PT_LOAD
	&& covers_p (module, &module->headers[i], address))
      return &module->headers[i];
  return NULL;
}

unsigned
ccfi_module_rights (const struct ccfi_module *module, uintptr_t address)
{
  const Elf64_Phdr *segment = ccfi_module_segment (module, address);
  if (!segment)
    return 0;
  const Elf64_Phdr *relro = ccfi_module_header (module, PT_GNU_RELRO);
  return relro && covers_p (module, relro, address) ? segment->p_flags & ~PF_W
						    : segment->p_flags;
}

unsigned
ccfi_module_page_rights (const struct ccfi_module *module, uintptr_t address)
{
  unsigned rights = 0;
  for (size_t i = 0; i < module->header_count; i++)
    {
      const Elf64_Phdr *header = &module->headers[i];
      uintptr_t start = module->bias + header->p_vaddr;
      if (header->p_type == PT_LOAD && address >= (start & -CCFI_PAGE_SIZE)
	  && address < ccfi_page_end (start + header->p_memsz))
	rights |= header->p_flags;
    }
  return rights;
}

const char *
ccfi_path_of (const struct ccfi_module *module)
{
  return *module->path ? module->path : ccfi_program_path ();
}

const char *
ccfi_file_name (const char *path)
{
  const char *slash = strrchr (path, '/');
  return slash ? slash + 1 : path;
}

static bool
base_system_name_p (const char *name)
{
  static const char prefixes[][16]
      = { "ld-linux-x86-64", "linux-vdso.so",  "libc.so.",	"libm.so.",
	  "libmvec.so.",     "libpthread.so.", "libdl.so.",	"librt.so.",
	  "libutil.so.",     "libanl.so.",     "libresolv.so.", "libnss_",
	  "libgcc_s.so.",    "libstdc++.so.",  "libatomic.so." };
  for (size_t i = 0; i < ARRAY_LENGTH (prefixes); i++)
    if (strncmp (name, prefixes[i], strlen (prefixes[i])) == 0)
      return true;
  return false;
}

/* The path is in writable memory, so the module's own name goes first.  */
static bool
base_system_p (const struct ccfi_module *module)
{
  return base_system_name_p (ccfi_soname (module))
	 || strstr (module->path, "/gconv/");
}

static bool
signs_pointers_p (const struct ccfi_record *record, void *data)
{
  (void)data;
  unsigned kind = ccfi_record_kind (record);
  return (kind != CCFI_RECORD_SECRETS && kind < CCFI_RECORD_CONSTRUCTOR)
	 || (kind > CCFI_RECORD_OWN_CODE_ENDS && kind < CCFI_RECORD_EDGES);
}

static enum ccfi_module_role
role_of (const struct ccfi_module *module)
{
  /* The pinned base system is hardened, but that must not make all that it
     exports a valid target.  */
  bool base = base_system_p (module);
  if (!(CCFI_BASE_IS_HARDENED && base)
      && ccfi_record_any (module, signs_pointers_p, NULL))
    return CCFI_MODULE_HARDENED;
  if (base)
    return CCFI_MODULE_BASE;
  /* Beside a program's own copy, libccfi.so is idle.  */
  bool runtime
      = (*module->path && ccfi_module_segment (module, (uintptr_t)&ccfi_state))
	|| (ccfi_own_copy_p ()
	    && strcmp (ccfi_soname (module), CCFI_SONAME) == 0);
  return runtime ? CCFI_MODULE_RUNTIME : CCFI_MODULE_STOCK;
}

static bool
always_signs_p (const struct ccfi_record *record, void *on_demand)
{
  unsigned kind = ccfi_record_kind (record);
  *(bool *)on_demand |= kind == CCFI_RECORD_SIGNS_ON_DEMAND;
  return kind == CCFI_RECORD_SIGNS;
}

static bool
wholly_fast_p (const struct ccfi_module *module)
{
  bool on_demand = false;
  return module->role == CCFI_MODULE_HARDENED
	 && !ccfi_record_any (module, always_signs_p, &on_demand) && on_demand;
}

void
ccfi_module_describe (struct ccfi_module *module, uintptr_t block)
{
  module->start = UINTPTR_MAX;
  for (size_t i = 0; i < module->header_count; i++)
    if (module->headers[i].p_type == PT_LOAD)
      {
	uintptr_t start = module->bias + module->headers[i].p_vaddr;
	if (start < module->start)
	  module->start = start & -CCFI_PAGE_SIZE;
	if (start + module->headers[i].p_memsz > module->end)
	  module->end = ccfi_page_end (start + module->headers[i].p_memsz);
      }
  ccfi_records_locate (module, block);
  module->role = role_of (module);
  module->wholly_fast = wholly_fast_p (module);
}

bool
ccfi_module_read (struct ccfi_module *module, const Elf64_Ehdr *file,
		  const char *path, uintptr_t block)
{
  *module = (struct ccfi_module){
    .headers = (const Elf64_Phdr *)((uintptr_t)file + file->e_phoff),
    .header_count = file->e_phnum,
    .path = path ? path : ""
  };
  const Elf64_Phdr *first = ccfi_module_header (module, PT_LOAD);
  if (!first)
    return false;
  module->bias = (uintptr_t)file - (first->p_vaddr & -CCFI_PAGE_SIZE);
  ccfi_module_describe (module, block);
  return true;
}
