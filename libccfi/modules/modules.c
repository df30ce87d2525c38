/* The program and its shared objects.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/modules.h"

#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/records.h"
#include "libccfi/support/memory.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/single_threaded.h>

const Elf64_Phdr *
ccfi_module_header (const struct ccfi_module *module, uint32_t type)
{
  for (size_t i = 0; i < module->header_count; i++)
    if (module->headers[i].p_type == type)
      return &module->headers[i];
  return NULL;
}

unsigned
ccfi_module_rights (const struct ccfi_module *module, uintptr_t address)
{
  unsigned rights = 0;
  unsigned revoked = 0;
  for (size_t i = 0; i < module->header_count; i++)
    {
      const Elf64_Phdr *header = &module->headers[i];
      if (address - (module->bias + header->p_vaddr) >= header->p_memsz)
	continue;
      if (header->p_type == PT_LOAD)
	rights = header->p_flags;
      else if (header->p_type == PT_GNU_RELRO)
	revoked = PF_W;
    }
  return rights & ~revoked;
}

const char *
ccfi_file_name (const char *path)
{
  const char *slash = strrchr (path, '/');
  return slash ? slash + 1 : path;
}

static bool
base_system_path_p (const char *path)
{
  static const char prefixes[][16]
      = { "ld-linux-x86-64", "linux-vdso.so",  "libc.so.",	"libm.so.",
	  "libmvec.so.",     "libpthread.so.", "libdl.so.",	"librt.so.",
	  "libutil.so.",     "libanl.so.",     "libresolv.so.", "libnss_",
	  "libgcc_s.so.",    "libstdc++.so.",  "libatomic.so." };
  const char *name = ccfi_file_name (path);
  for (size_t i = 0; i < ARRAY_LENGTH (prefixes); i++)
    if (strncmp (name, prefixes[i], strlen (prefixes[i])) == 0)
      return true;
  return strstr (path, "/gconv/") != NULL;
}

static bool
spans_p (const struct ccfi_module *module, uintptr_t address)
{
  return address >= module->start && address < module->end;
}

static struct ccfi_module
describe (uintptr_t bias, const char *path, const Elf64_Phdr *headers,
	  size_t header_count)
{
  struct ccfi_module module = { .start = UINTPTR_MAX,
				.bias = bias,
				.headers = headers,
				.header_count = header_count,
				.path = path ? path : "" };
  for (size_t i = 0; i < header_count; i++)
    if (headers[i].p_type == PT_LOAD)
      {
	uintptr_t start = bias + headers[i].p_vaddr;
	if (start < module.start)
	  module.start = start;
	if (start + headers[i].p_memsz > module.end)
	  module.end = start + headers[i].p_memsz;
      }

  /* The pinned base system is hardened, but that must not make all that it
     exports a valid target.  */
  bool base = base_system_path_p (module.path);
  module.has_records = ccfi_signs_pointers_p (&module);
  if (module.has_records && !(CCFI_PINNED && base))
    module.role = CCFI_MODULE_HARDENED;
  else if (base)
    module.role = CCFI_MODULE_BASE;
  else if (*module.path && spans_p (&module, (uintptr_t)&ccfi_state))
    module.role = CCFI_MODULE_RUNTIME;
  return module;
}

static const struct ccfi_module *
find_sealed (uintptr_t address)
{
  for (size_t i = 0; i < ccfi_state.module_count; i++)
    if (spans_p (&ccfi_state.modules[i], address))
      return &ccfi_state.modules[i];
  return NULL;
}

bool
ccfi_module_find (uintptr_t address, struct ccfi_module *module)
{
  const struct ccfi_module *sealed = find_sealed (address);
  if (sealed)
    {
      *module = *sealed;
      return true;
    }

  struct dl_find_object found;
  if (_dl_find_object ((void *)address, &found) != 0
      || find_sealed ((uintptr_t)found.dlfo_map_start))
    return false;
  const Elf64_Ehdr *file = found.dlfo_map_start;
  if (memcmp (file->e_ident, ELFMAG, SELFMAG) != 0)
    return false;
  *module = describe (found.dlfo_link_map->l_addr, found.dlfo_link_map->l_name,
		      (const Elf64_Phdr *)((uintptr_t)file + file->e_phoff),
		      file->e_phnum);
  return true;
}

bool
ccfi_read_only_p (uintptr_t address)
{
  struct ccfi_module module;
  return ccfi_module_find (address, &module)
	 && (ccfi_module_rights (&module, address) & (PF_R | PF_W)) == PF_R;
}

struct search
{
  ccfi_module_test *test;
  void *data;
};

static bool
test_late_modules (const struct search *search)
{
  struct ccfi_module module;
  for (const struct link_map *map = ccfi_state.last_permanent->l_next; map;
       map = map->l_next)
    if (ccfi_module_find ((uintptr_t)map->l_ld, &module) && !module.sealed
	&& search->test (&module, search->data))
      return true;
  return false;
}

int
ccfi_test_under_lock (struct dl_phdr_info *info, size_t size, void *search)
{
  (void)info;
  (void)size;
  return test_late_modules (search) ? 1 : -1;
}

/* Whether TEST holds for a module that is not sealed.  The loader's lock keeps
   other threads from closing one meanwhile.  It is taken only if need be,
   since a signal handler that interrupts the taking must not take it again. */
static bool
late_module_any (ccfi_module_test *test, void *data)
{
  static __thread volatile bool locking
      __attribute__ ((tls_model ("initial-exec")));
  struct search search = { test, data };
  /* A libc that a static program has loaded sees no list at all.  */
  if (!ccfi_state.last_permanent || !ccfi_state.last_permanent->l_next)
    return false;
  if (__libc_single_threaded || locking)
    return test_late_modules (&search);

  locking = true;
  bool found = dl_iterate_phdr (ccfi_test_under_lock, &search) > 0;
  locking = false;
  return found;
}

bool
ccfi_module_any (ccfi_module_test *test, void *data)
{
  for (size_t i = 0; i < ccfi_state.module_count; i++)
    if (test (&ccfi_state.modules[i], data))
      return true;
  return late_module_any (test, data);
}

static bool
add_to_generation (const struct ccfi_module *module, void *data)
{
  uint64_t *generation = data;
  *generation = ccfi_mix (*generation ^ module->start,
			  module->end << 2 | module->role);
  return false;
}

uint64_t
ccfi_module_generation (void)
{
  uint64_t generation = 0;
  late_module_any (add_to_generation, &generation);
  return generation;
}

/* libccfi may itself arrive by dlopen, among modules that will be closed
   again.  The loader lists the permanent ones first: up to ld.so all are, and
   after it those that an earlier one needs.  */
struct census
{
  struct ccfi_buffer list;
  bool past_loader;
  bool past_permanent;
};

static bool
needed_by_listed_p (const struct ccfi_buffer *list,
		    const struct ccfi_module *module)
{
  const struct ccfi_module *listed = (const struct ccfi_module *)list->data;
  for (size_t i = 0; i < list->size / sizeof *listed; i++)
    if (ccfi_needs_p (&listed[i], module))
      return true;
  return false;
}

static int
enlist (struct dl_phdr_info *info, size_t size, void *data)
{
  (void)size;
  struct census *census = data;
  struct ccfi_module module = describe (info->dlpi_addr, info->dlpi_name,
					info->dlpi_phdr, info->dlpi_phnum);
  if (census->past_loader && !census->past_permanent)
    census->past_permanent = !needed_by_listed_p (&census->list, &module);
  if (module.bias && module.bias == _r_debug.r_ldbase)
    census->past_loader = true;

  struct dl_find_object found;
  if (!census->past_permanent
      && _dl_find_object ((void *)module.start, &found) == 0)
    ccfi_state.last_permanent = found.dlfo_link_map;
  if (!census->past_permanent || module.role == CCFI_MODULE_RUNTIME)
    {
      module.sealed = true;
      memcpy (ccfi_buffer_extend (&census->list, sizeof module), &module,
	      sizeof module);
    }
  return 0;
}

/* Decisions depend on the modules' names, and the loader's are writable.  Put
   copies after the COUNT modules in LIST.  */
static void
copy_paths (struct ccfi_buffer *list, size_t count)
{
  size_t size = 0;
  for (size_t i = 0; i < count; i++)
    size += strlen (((struct ccfi_module *)list->data)[i].path) + 1;
  char *copy = ccfi_buffer_extend (list, size);
  for (size_t i = 0; i < count; i++)
    {
      struct ccfi_module *module = (struct ccfi_module *)list->data + i;
      size = strlen (module->path) + 1;
      module->path = memcpy (copy, module->path, size);
      copy += size;
    }
}

void
ccfi_modules_start (void)
{
  struct census census = { 0 };
  dl_iterate_phdr (enlist, &census);
  size_t count = census.list.size / sizeof *ccfi_state.modules;
  copy_paths (&census.list, count);
  ccfi_seal (census.list.data, census.list.capacity);
  ccfi_state.modules = (const struct ccfi_module *)census.list.data;
  ccfi_state.module_count = count;
}
