/* Which blocks can be measured before they are freed: libc's, and those of a
   shared library that replaces the whole allocator.  The program's own free
   may be a wrapper with a header of its own, or know that nothing reads a
   block's size again.  A sanitizer would report our question instead of the
   program's double free.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/heap.h"

#include "libccfi/include/graph.h"
#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/modules.h"
#include "libccfi/modules/origin.h"

#include <malloc.h>
#include <stdlib.h>

/* A static program with its own malloc must not pull in libc's for these.  */
#pragma weak malloc_usable_size
extern __typeof__ (free) __libc_free __attribute__ ((weak));
extern __typeof__ (realloc) __libc_realloc __attribute__ ((weak));
extern __typeof__ (malloc_usable_size) __malloc_usable_size CCFI_INTERNAL
    __attribute__ ((weak));

uintptr_t ccfi_deallocators[1 << CCFI_DEALLOCATOR_BITS];

static bool
program_p (const struct ccfi_module *module)
{
  return !*module->path;
}

/* Return FUNCTION if it is LIBRARY's, else null.  */
static ccfi_code
if_implemented_by (const struct ccfi_module *library, ccfi_code function)
{
  struct ccfi_module module;
  return ccfi_implementer_of ((uintptr_t)function, &module)
		 && module.start == library->start
	     ? function
	     : NULL;
}

/* The linker may have wrapped the usual names, for us too.  */
static void
trust_static_libc (void)
{
  ccfi_state.heap.is_libcs = !ccfi_state.under_valgrind;
  ccfi_state.heap.measure = __malloc_usable_size;
  ccfi_state.heap.free = (ccfi_code)__libc_free;
  ccfi_state.heap.realloc = (ccfi_code)__libc_realloc;
  if (realloc == __libc_realloc && free == __libc_free)
    ccfi_state.heap.reallocarray = (ccfi_code)reallocarray;
}

static void
trust_library (const struct ccfi_module *library)
{
  ccfi_state.heap.is_libcs
      = library->role == CCFI_MODULE_BASE && !ccfi_state.under_valgrind;
  ccfi_state.heap.measure = malloc_usable_size;
  ccfi_state.heap.free = if_implemented_by (library, (ccfi_code)free);
  ccfi_state.heap.realloc = if_implemented_by (library, (ccfi_code)realloc);

  /* libc's reallocarray calls whichever realloc there is.  */
  struct ccfi_module module;
  if (ccfi_state.heap.realloc
      && ccfi_implementer_of ((uintptr_t)reallocarray, &module)
      && (module.role == CCFI_MODULE_BASE || module.start == library->start))
    ccfi_state.heap.reallocarray = (ccfi_code)reallocarray;
}

void
ccfi_heap_start (void)
{
  struct ccfi_module module;
  if (ccfi_module_find ((uintptr_t)__malloc_usable_size, &module)
      && program_p (&module))
    trust_static_libc ();
  else if (ccfi_implementer_of ((uintptr_t)malloc_usable_size, &module)
	   && !program_p (&module)
	   && !ccfi_defines_node_p (
	       &module, ccfi_symbol_node ("__sanitizer_get_allocated_size")))
    trust_library (&module);
}

/* Before glibc 2.38, to ask for the last word of a mapped block adds a page.
 */
size_t
ccfi_room_in_place (size_t usable)
{
  return ccfi_state.heap.is_libcs && usable > sizeof usable
	     ? usable - sizeof usable
	     : 0;
}

/* Each of libstdc++'s forms of operator delete calls free, or one of these.
   The linker or the loader knows them, unless libstdc++ comes late.  */
#define WEAK_AS(name) __asm__ (name) __attribute__ ((weak))
extern void plain_delete (void) WEAK_AS ("_ZdlPv");
extern void array_delete (void) WEAK_AS ("_ZdaPv");
extern void aligned_delete (void) WEAK_AS ("_ZdlPvSt11align_val_t");
extern void aligned_array_delete (void) WEAK_AS ("_ZdaPvSt11align_val_t");

static bool
defines_p (const struct ccfi_module *module, const char *name)
{
  return ccfi_defines_node_p (module, ccfi_symbol_node (name));
}

static bool
replaces_delete_p (const struct ccfi_module *module, void *unused)
{
  (void)unused;
  return module->role != CCFI_MODULE_BASE
	 && (defines_p (module, "_ZdlPv") || defines_p (module, "_ZdaPv")
	     || defines_p (module, "_ZdlPvSt11align_val_t")
	     || defines_p (module, "_ZdaPvSt11align_val_t"));
}

static bool
in_base_p (ccfi_code function)
{
  struct ccfi_module module;
  return ccfi_implementer_of ((uintptr_t)function, &module)
	 && ccfi_base_function_p (&module, (uintptr_t)function);
}

static bool
examine (ccfi_code deallocator)
{
  /* A position-dependent program has its own address for free.  */
  bool libc_frees = free == __libc_free
		    || (ccfi_state.heap.is_libcs
			&& (ccfi_code)free == ccfi_state.heap.free);
  if (plain_delete)
    return libc_frees && in_base_p (deallocator) && in_base_p (plain_delete)
	   && (!array_delete || in_base_p (array_delete))
	   && (!aligned_delete || in_base_p (aligned_delete))
	   && (!aligned_array_delete || in_base_p (aligned_array_delete));
  struct ccfi_module module;
  if (!ccfi_implementer_of ((uintptr_t)deallocator, &module)
      || module.role != CCFI_MODULE_BASE || defines_p (&module, "free")
      || ccfi_module_any (replaces_delete_p, NULL))
    return false;
  /* With RTLD_DEEPBIND, a late libstdc++ finds libc's free before another. */
  return module.permanent
	 || (ccfi_implementer_of ((uintptr_t)ccfi_state.heap.free, &module)
	     && module.role == CCFI_MODULE_BASE);
}

bool
ccfi_forwards_to_free_p (ccfi_code deallocator)
{
  if (!ccfi_state.heap.free)
    return false;

  uintptr_t address = (uintptr_t)deallocator;
  uintptr_t *place = ccfi_deallocator_place (deallocator);
  uintptr_t entry = __atomic_load_n (place, __ATOMIC_RELAXED);
  if (entry / 2 != address)
    {
      entry = 2 * address + examine (deallocator);
      __atomic_store_n (place, entry, __ATOMIC_RELAXED);
    }
  return entry % 2;
}
