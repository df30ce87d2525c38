/* Memory straight from the kernel.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/memory.h"

#include "libccfi/support/output.h"
#include "libccfi/support/system.h"

#include <string.h>
#include <sys/mman.h>

enum
{
  /* Nodes are cut from chunks, to save system calls.  */
  CHUNK_PAGES = 128,
  CHUNK_SIZE = CHUNK_PAGES * CCFI_PAGE_SIZE,
  RESERVE_SIZE = 64 * CCFI_PAGE_SIZE,
  SCRATCH_SIZE = 4 * CCFI_PAGE_SIZE
};

/* Left to itself, the kernel would give us the hole that the program has just
   unmapped, and means to map again with MAP_FIXED.  So we ask for addresses
   just below the lowest that a position-independent program can have.  The
   kernel comes to those last, and the sanitizers leave them to the program. */
#define AREAS_START ((uintptr_t)0x5500 << 32)
#define AREA_SIZE ((uintptr_t)128 << 30)

struct area
{
  uintptr_t start;
  uintptr_t next; /* Only a hint; 0 until the first use.  */
};

/* Chunks are never unmapped.  Kept apart, they merge into one mapping.  */
static struct area chunk_area = { AREAS_START, 0 };
static struct area other_area = { AREAS_START + AREA_SIZE, 0 };

/* The current chunk's address plus the number of pages taken from it.  */
static uintptr_t chunk_cursor;

/* For a program that goes on when the kernel has no more to give.  */
static _Alignas (CCFI_PAGE_SIZE) char reserve[RESERVE_SIZE];
static size_t reserve_used;

/* Blocks of SCRATCH_SIZE that have been given back.  */
static void *idle_scratch[8];

static size_t
round_to_pages (size_t size)
{
  return (size + CCFI_PAGE_SIZE - 1) & -(size_t)CCFI_PAGE_SIZE;
}

/* Return a place in the lower half of AREA, as random as the stack's.  */
static uintptr_t
fresh_start (const struct area *area, uintptr_t previous)
{
  uint64_t random
      = ccfi_mix ((uintptr_t)__builtin_frame_address (0), previous) >> 32;
  return area->start + random * CCFI_PAGE_SIZE % (AREA_SIZE / 2);
}

/* Return SIZE zeroed bytes in AREA if they can be had there, else anywhere,
   else null.  */
static void *
map_in (struct area *area, size_t size)
{
  size = round_to_pages (size);
  uintptr_t hint = __atomic_fetch_add (&area->next, size, __ATOMIC_RELAXED);
  for (int tries_left = 3;; tries_left--)
    {
      if (hint - area->start >= AREA_SIZE || tries_left < 3)
	{
	  hint = fresh_start (area, hint);
	  __atomic_store_n (&area->next, hint + size, __ATOMIC_RELAXED);
	}
      long start = ccfi_syscall6 (SYS_mmap, (long)hint, (long)size,
				  PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (start < 0)
	return NULL;
      if ((uintptr_t)start == hint || tries_left == 0)
	return (void *)start;
      ccfi_unmap ((void *)start, size);
    }
}

void *
ccfi_map (size_t size)
{
  void *start = map_in (&other_area, size);
  if (start)
    return start;

  size = round_to_pages (size);
  size_t used = __atomic_fetch_add (&reserve_used, size, __ATOMIC_RELAXED);
  if (used > RESERVE_SIZE || size > RESERVE_SIZE - used)
    ccfi_fatal (
	CCFI_PINNED
	    ? "out of memory for pointer tags; raise the process's limit"
	    : "out of memory for pointer tags; raise the process's limit, "
	      "or set CCFI_OPTIONS=mode=off");
  return reserve + used;
}

void
ccfi_unmap (void *start, size_t size)
{
  if ((uintptr_t)start - (uintptr_t)reserve < RESERVE_SIZE)
    return;
  ccfi_syscall (SYS_munmap, (long)start, (long)size, 0);
  /* To use the place again saves the kernel new page tables.  */
  uintptr_t end = (uintptr_t)start + round_to_pages (size);
  __atomic_compare_exchange_n (&other_area.next, &end, (uintptr_t)start, false,
			       __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

void *
ccfi_borrow (size_t size)
{
  if (size > SCRATCH_SIZE)
    return map_in (&other_area, size);
  for (size_t i = 0; i < ARRAY_LENGTH (idle_scratch); i++)
    {
      void *idle
	  = __atomic_exchange_n (&idle_scratch[i], NULL, __ATOMIC_ACQUIRE);
      if (idle)
	return idle;
    }
  return map_in (&other_area, SCRATCH_SIZE);
}

void
ccfi_give_back (void *start, size_t size)
{
  for (size_t i = 0; size <= SCRATCH_SIZE && i < ARRAY_LENGTH (idle_scratch);
       i++)
    {
      void *none = NULL;
      if (__atomic_compare_exchange_n (&idle_scratch[i], &none, start, false,
				       __ATOMIC_RELEASE, __ATOMIC_RELAXED))
	return;
    }
  ccfi_unmap (start, size > SCRATCH_SIZE ? size : SCRATCH_SIZE);
}

static void *
take_pages (size_t pages)
{
  if (pages > CHUNK_PAGES / 4)
    return ccfi_map (pages * CCFI_PAGE_SIZE);

  uintptr_t cursor = __atomic_load_n (&chunk_cursor, __ATOMIC_RELAXED);
  for (;;)
    {
      size_t taken = cursor % CCFI_PAGE_SIZE;
      bool full = cursor == 0 || taken + pages > CHUNK_PAGES;
      uintptr_t chunk = full ? (uintptr_t)map_in (&chunk_area, CHUNK_SIZE)
			     : cursor - taken;
      if (!chunk)
	return ccfi_map (pages * CCFI_PAGE_SIZE);
      if (full)
	taken = 0;
      if (__atomic_compare_exchange_n (&chunk_cursor, &cursor,
				       chunk + taken + pages, false,
				       __ATOMIC_RELAXED, __ATOMIC_RELAXED))
	return (void *)(chunk + taken * CCFI_PAGE_SIZE);
      if (full)
	ccfi_unmap ((void *)chunk, CHUNK_SIZE);
    }
}

void *
ccfi_populate (void **link, size_t size)
{
  void *node = __atomic_load_n (link, __ATOMIC_ACQUIRE);
  if (node)
    return node;

  /* The loser of a race wastes only address space: it touched nothing.  */
  void *fresh = take_pages (size / CCFI_PAGE_SIZE);
  return __atomic_compare_exchange_n (link, &node, fresh, false,
				      __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)
	     ? fresh
	     : node;
}

void
ccfi_seal (const void *start, size_t size)
{
  if (size == 0)
    return;
  if (ccfi_syscall (SYS_mprotect, (long)start, (long)size, PROT_READ) < 0)
    ccfi_refuse_to_start ("mprotect cannot make the runtime's state "
			  "read-only");
}

void *
ccfi_buffer_extend (struct ccfi_buffer *buffer, size_t size)
{
  size_t needed = buffer->size + size;
  if (needed > buffer->capacity)
    {
      size_t capacity = (2 * needed | (CCFI_PAGE_SIZE - 1)) + 1;
      char *data = ccfi_map (capacity);
      if (buffer->size)
	memcpy (data, buffer->data, buffer->size);
      ccfi_buffer_release (buffer);
      buffer->data = data;
      buffer->capacity = capacity;
      buffer->mapped = true;
    }
  buffer->size = needed;
  return buffer->data + needed - size;
}

void
ccfi_buffer_release (struct ccfi_buffer *buffer)
{
  if (buffer->mapped)
    ccfi_unmap (buffer->data, buffer->capacity);
}
