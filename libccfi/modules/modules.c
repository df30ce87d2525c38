/* The modules of the process.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/modules.h"

#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/late.h"
#include "libccfi/modules/rivals.h"
#include "libccfi/support/memory.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* The list of permanent modules is followed by one of these for each, from the
   highest address down.  */
struct place
{
  uintptr_t start;
  uintptr_t reach; /* The highest end of this module and those below it.  */
  const struct ccfi_module *module;
};

const struct ccfi_module *
ccfi_permanent_module (uintptr_t address)
{
  size_t count = ccfi_state.module_count;
  if (!count)
    return NULL;
  const struct place *places = (const void *)(ccfi_state.modules + count);
  size_t first = 0;
  for (size_t end = count; first < end;)
    {
      size_t middle = first + (end - first) / 2;
      if (places[middle].start > address)
	first = middle + 1;
      else
	end = middle;
    }
  /* Anything may be mapped between a program's segments.  */
  for (size_t i = first; i < count && address < places[i].reach; i++)
    if (ccfi_module_page_rights (places[i].module, address))
      return places[i].module;
  return NULL;
}

bool
ccfi_module_find (uintptr_t address, struct ccfi_module *module)
{
  const struct ccfi_module *permanent = ccfi_permanent_module (address);
  if (!permanent)
    return ccfi_late_find (address, module);
  *module = *permanent;
  return true;
}

bool
ccfi_module_any (ccfi_module_test *test, void *data)
{
  for (size_t i = 0; i < ccfi_state.module_count; i++)
    if (test (&ccfi_state.modules[i], data))
      return true;
  return ccfi_late_any (test, data);
}

static bool
add_to_generation (const struct ccfi_module *module, void *data)
{
  uint64_t *generation = data;
  *generation += ccfi_mix (module->start ^ (uintptr_t)module->digest << 16,
			   module->end << 3 | module->role << 1
			       | ccfi_late_opened_unseen_p (module));
  return false;
}

uint64_t
ccfi_module_generation (void)
{
  uint64_t generation = 0;
  ccfi_late_any (add_to_generation, &generation);
  return generation;
}

bool
ccfi_read_only_p (uintptr_t address)
{
  struct ccfi_module module;
  return ccfi_module_find (address, &module)
	 && (ccfi_module_rights (&module, address) & (PF_R | PF_W)) == PF_R;
}

bool
ccfi_constant_p (uintptr_t address)
{
  struct ccfi_module module;
  if (!ccfi_module_find (address, &module))
    return false;
  unsigned rights = ccfi_module_rights (&module, address);
  return rights & PF_R
	 && !(rights & PF_W && ccfi_module_header (&module, PT_GNU_RELRO));
}

bool
ccfi_implementer_of (uintptr_t function, struct ccfi_module *module)
{
  if (!ccfi_module_find (function, module))
    return false;
  uintptr_t start;
  const char *name
      = module->bias ? NULL : ccfi_symbol_at (module, function, &start);
  for (size_t i = 0; name && i < ccfi_state.module_count; i++)
    if (ccfi_address_in (&ccfi_state.modules[i], name))
      {
	*module = ccfi_state.modules[i];
	break;
      }
  return true;
}

/* libccfi may itself arrive by dlopen, among modules that will be closed
   again.  The loader lists the permanent ones first: up to ld.so all are, and
   after it those that an earlier one needs.  */
struct census
{
  struct ccfi_buffer list;
  uintptr_t block;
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
  struct ccfi_module module = { .bias = info->dlpi_addr,
				.headers = info->dlpi_phdr,
				.header_count = info->dlpi_phnum,
				.path = info->dlpi_name ? info->dlpi_name : "",
				.permanent = true };
  ccfi_module_describe (&module, census->block);
  ccfi_refuse_other_version (&module);
  ccfi_refuse_other_copy (&module);
  if (census->past_loader && !census->past_permanent)
    census->past_permanent = !needed_by_listed_p (&census->list, &module);
  if (module.bias && module.bias == _r_debug.r_ldbase)
    census->past_loader = true;

  struct dl_find_object found;
  const Elf64_Phdr *first = ccfi_module_header (&module, PT_LOAD);
  if (!census->past_permanent && first
      && _dl_find_object ((void *)(module.bias + first->p_vaddr), &found) == 0)
    ccfi_state.last_permanent = found.dlfo_link_map;
  if (!census->past_permanent || module.role == CCFI_MODULE_RUNTIME)
    memcpy (ccfi_buffer_extend (&census->list, sizeof module), &module,
	    sizeof module);
  return 0;
}

static size_t
size_of_copies (const struct ccfi_module *module)
{
  const size_t alignment = sizeof (uintptr_t);
  return module->header_count * sizeof *module->headers
	 + (strlen (module->path) / alignment + 1) * alignment;
}

/* The loader's names are writable, and so are headers that patchelf has moved.
   Put copies at the end of LIST, which starts with COUNT modules.  */
static void
copy_headers_and_paths (struct ccfi_buffer *list, size_t count)
{
  size_t size = 0;
  for (size_t i = 0; i < count; i++)
    size += size_of_copies ((struct ccfi_module *)list->data + i);
  char *copy = ccfi_buffer_extend (list, size);
  for (size_t i = 0; i < count; i++)
    {
      struct ccfi_module *module = (struct ccfi_module *)list->data + i;
      size = module->header_count * sizeof *module->headers;
      module->headers = memcpy (copy, module->headers, size);
      module->path
	  = memcpy (copy + size, module->path, strlen (module->path) + 1);
      copy += size_of_copies (module);
    }
}

/* The loader mostly maps each module below the last, so this sort is quick. */
static void
sort_places (const struct ccfi_module *modules, size_t count,
	     struct place *places)
{
  for (size_t i = 0; i < count; i++)
    {
      size_t at = i;
      for (; at && places[at - 1].start < modules[i].start; at--)
	places[at] = places[at - 1];
      places[at]
	  = (struct place){ modules[i].start, modules[i].end, &modules[i] };
    }
  for (size_t i = count; i-- > 1;)
    if (places[i - 1].reach < places[i].reach)
      places[i - 1].reach = places[i].reach;
}

void
ccfi_modules_start (uintptr_t block)
{
  struct census census = { .block = block };
  dl_iterate_phdr (enlist, &census);
  size_t count = census.list.size / sizeof *ccfi_state.modules;
  ccfi_buffer_extend (&census.list, count * sizeof (struct place));
  copy_headers_and_paths (&census.list, count);
  struct ccfi_module *modules = (struct ccfi_module *)census.list.data;
  sort_places (modules, count, (void *)(modules + count));
  ccfi_seal (census.list.data, census.list.capacity);
  ccfi_state.modules = modules;
  ccfi_state.module_count = count;
  ccfi_late_start ();
}
