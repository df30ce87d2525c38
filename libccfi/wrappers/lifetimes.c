/* Following memory that is freed or moved by an allocator.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/lifetimes.h"

#include "libccfi/entries/light.h"
#include "libccfi/loose/callable.h"
#include "libccfi/modules/dynamic.h"
#include "libccfi/slots/copies.h"
#include "libccfi/support/memory.h"
#include "libccfi/tags/tags.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>

/* A static program with its own malloc must not pull in libc's for this.  */
#pragma weak malloc_usable_size

void
ccfi_lifetimes_start (void)
{
  struct ccfi_module freer;
  struct ccfi_module measurer;
  ccfi_state.usable_size_trusted
      = ccfi_implementer_of ((uintptr_t)free, &freer)
	&& ccfi_implementer_of ((uintptr_t)malloc_usable_size, &measurer)
	&& freer.start == measurer.start;
}

static void
drop_one (uint64_t *place, uintptr_t granule, void *data)
{
  const struct ccfi_transfer *range = data;
  if (ccfi_tag_slot (ccfi_tag_read (place), granule) - range->from
      < range->size)
    ccfi_tag_write (place, 0);
}

void
ccfi_drop (void *start, size_t size)
{
  struct ccfi_transfer range = { .from = (uintptr_t)start, .size = size };
  ccfi_table_visit (range.from, size, false, drop_one, &range);
}

void
ccfi_drop_slowly (uintptr_t caller, void *start, size_t size)
{
  (void)caller;
  ccfi_drop (start, size);
}

/* Whether DEALLOCATOR hands its block to the free that we see.  The caller's
   may be another: a hidden one, or one wrapped by the linker.  */
static bool
global_deallocator_p (ccfi_code deallocator)
{
  /* To forge an entry drops tags, which anyone can, or stops the program.  */
  enum
  {
    KNOWN_BITS = 4
  };
  static ccfi_code known[1 << KNOWN_BITS];
  ccfi_code *entry
      = &known[ccfi_function_index ((uintptr_t)deallocator, KNOWN_BITS)];
  if (deallocator == (ccfi_code)free
      || deallocator == __atomic_load_n (entry, __ATOMIC_RELAXED))
    return true;

  struct ccfi_module module;
  if (!ccfi_module_find ((uintptr_t)deallocator, &module)
      || module.role != CCFI_MODULE_BASE || ccfi_defines_p (&module, "free"))
    return false;
  if (module.sealed)
    __atomic_store_n (entry, deallocator, __ATOMIC_RELAXED);
  return true;
}

void
__ccfi_drop_block (void *block, ccfi_code deallocator)
{
  if (block && ccfi_state.usable_size_trusted
      && global_deallocator_p (deallocator))
    ccfi_drop (block, malloc_usable_size (block));
}

/* A call of realloc or reallocarray.  */
struct resize
{
  void *block;
  size_t count;
  size_t size;
  ccfi_code allocator;
  bool array;
};

static void *
call_allocator (const struct resize *resize)
{
  typedef void *realloc_type (void *, size_t);
  typedef void *reallocarray_type (void *, size_t, size_t);
  /* The allocator's address has been on the stack.  */
  ccfi_code allocator = *(const volatile ccfi_code *)&resize->allocator;
  if (allocator != (ccfi_code)realloc && allocator != (ccfi_code)reallocarray)
    allocator = ccfi_check_callable (allocator);
  if (resize->array)
    return ((reallocarray_type *)allocator) (resize->block, resize->count,
					     resize->size);
  return ((realloc_type *)allocator) (resize->block, resize->size);
}

struct saved_tag
{
  uint64_t *place;
  uint64_t tag;
  uintptr_t granule;
};

static void
save_one (uint64_t *place, uintptr_t granule, void *buffer)
{
  struct saved_tag *saved = ccfi_buffer_extend (buffer, sizeof *saved);
  *saved = (struct saved_tag){ place, ccfi_tag_read (place), granule };
}

/* Once the block has moved, another thread may get its old place and write
   other tags there.  So take them out of the table first, and drop them too
   if OWNED says that TRANSFER covers nothing but the block.  */
static void *
resize_among_threads (const struct resize *resize,
		      struct ccfi_transfer *transfer, bool owned)
{
  struct saved_tag storage[32];
  struct ccfi_buffer buffer = CCFI_BUFFER_IN (storage);
  ccfi_table_visit (transfer->from, transfer->size, false, save_one, &buffer);
  const struct saved_tag *saved = (const struct saved_tag *)buffer.data;
  size_t count = buffer.size / sizeof *saved;
  for (size_t i = 0; owned && i < count; i++)
    ccfi_tag_write (saved[i].place, 0);

  void *result = call_allocator (resize);
  transfer->to = transfer->bytes = (uintptr_t)result;
  for (size_t i = 0; i < count; i++)
    if (result && result != resize->block)
      ccfi_carry_tag (transfer, saved[i].tag, saved[i].granule);
    else if (owned)
      ccfi_tag_write (saved[i].place, saved[i].tag);
  ccfi_buffer_release (&buffer);
  return result;
}

/* Drop the tags of the SIZE bytes that TRANSFER left, apart from those that
   it also filled.  */
static void
drop_vacated (const struct ccfi_transfer *transfer, size_t size)
{
  uintptr_t start = transfer->from;
  uintptr_t end = start + size;
  uintptr_t filled_end = transfer->to + transfer->size;
  if (start < transfer->to)
    ccfi_drop ((void *)start,
	       (end < transfer->to ? end : transfer->to) - start);
  if (end > filled_end)
    {
      start = start > filled_end ? start : filled_end;
      ccfi_drop ((void *)start, end - start);
    }
}

static void *
resize_block (const struct resize *resize)
{
  size_t new_size;
  if (!resize->block
      || __builtin_mul_overflow (resize->count, resize->size, &new_size))
    return call_allocator (resize);

  /* With the old size unknown we also meet the neighbours' tags.  They are
     not genuine for the bytes in the new block, and are passed over.  */
  bool measurable = ccfi_state.usable_size_trusted
		    && (resize->allocator == (ccfi_code)realloc
			|| resize->allocator == (ccfi_code)reallocarray);
  size_t old_size = measurable ? malloc_usable_size (resize->block) : 0;
  struct ccfi_transfer transfer
      = { .from = (uintptr_t)resize->block,
	  .size = measurable && old_size < new_size ? old_size : new_size };
  if (!__libc_single_threaded)
    return resize_among_threads (resize, &transfer, measurable);

  void *result = call_allocator (resize);
  if (result && result != resize->block)
    {
      transfer.to = transfer.bytes = (uintptr_t)result;
      ccfi_carry (&transfer);
      drop_vacated (&transfer, old_size);
    }
  return result;
}

void *
__ccfi_resize (void *block, size_t size, ccfi_code allocator)
{
  return resize_block (&(struct resize){ block, 1, size, allocator, false });
}

void *
__ccfi_resize_array (void *block, size_t count, size_t size,
		     ccfi_code allocator)
{
  return resize_block (
      &(struct resize){ block, count, size, allocator, true });
}

void
__ccfi_remapped (void *result, void *old_start, size_t old_size,
		 size_t new_size)
{
  if (result != MAP_FAILED)
    ccfi_carry (&(struct ccfi_transfer){
	(uintptr_t)result, (uintptr_t)old_start, (uintptr_t)result,
	old_size < new_size ? old_size : new_size });
}
