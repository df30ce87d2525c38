/* Memory straight from the kernel.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/memory.h"

#include "libccfi/support/filters.h"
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
#define AREA_SIZE ((uintptr_t)64 << 30)

enum area
{
  /* These are never unmapped.  Kept apart, they merge into one mapping.  */
  CHUNK_AREA,
  /* What writable memory can have us unmap is kept from what is sealed.  */
  SCRATCH_AREA,
  OTHER_AREA,
  /* The last, since one mapping may run past its end.  */
  SECRETS_AREA,
  AREA_COUNT
};

/* Where to try next in each; 0 until its first use.  */
static uintptr_t hints[AREA_COUNT];

/* The current chunk's address plus the number of pages taken from it.  */
static uintptr_t chunk_cursor;

static size_t reserve_used;

/* Blocks of SCRATCH_SIZE that have been given back.  */
static void *idle_scratch[8];

static bool
in_area_p (enum area area, uintptr_t start, size_t size)
{
  return size <= AREA_SIZE
	 && start - (AREAS_START + area * AREA_SIZE) <= AREA_SIZE - size;
}

/* Return a place in the lower half of AREA, as random as the stack's.  */
static uintptr_t
fresh_start (enum area area, uintptr_t previous)
{
  uint64_t random
      = ccfi_mix ((uintptr_t)__builtin_frame_address (0), previous) >> 32;
  return AREAS_START + area * AREA_SIZE
	 + random * CCFI_PAGE_SIZE % (AREA_SIZE / 2);
}

/* Memory that we can do without is asked for only where no known filter
   would kill.  */
enum need
{
  REQUIRED,
  OPTIONAL
};

/* Return SIZE zeroed bytes in AREA if they can be had there, else anywhere,
   else null.  */
static void *
map_in (enum area area, size_t size, enum need need)
{
  size = ccfi_whole_pages (size);
  uintptr_t hint = __atomic_fetch_add (&hints[area], size, __ATOMIC_RELAXED);
  for (int tries_left = 3;; tries_left--)
    {
      if (!in_area_p (area, hint, size) || tries_left < 3)
	{
	  hint = fresh_start (area, hint);
	  __atomic_store_n (&hints[area], hint + size, __ATOMIC_RELAXED);
	}
      const long rights = PROT_READ | PROT_WRITE;
      const long flags = MAP_PRIVATE | MAP_ANONYMOUS;
      long start = need == REQUIRED
		       ? ccfi_syscall6 (SYS_mmap, (long)hint, (long)size,
					rights, flags, -1, 0)
		       : ccfi_try_syscall6 (SYS_mmap, (long)hint, (long)size,
					    rights, flags, -1, 0);
      if (start < 0)
	return NULL;
      if ((uintptr_t)start == hint && ccfi_state.mode == CCFI_STARTING)
	ccfi_state.hints_obeyed = true;
      if ((uintptr_t)start == hint || tries_left == 0)
	return (void *)start;
      ccfi_unmap ((void *)start, size);
    }
}

void *
ccfi_map (size_t size)
{
  void *start = map_in (OTHER_AREA, size, REQUIRED);
  if (start)
    return start;

  size = ccfi_whole_pages (size);
  size_t used = __atomic_fetch_add (&reserve_used, size, __ATOMIC_RELAXED);
  if (!ccfi_state.reserve || used > RESERVE_SIZE || size > RESERVE_SIZE - used)
    ccfi_fatal (
	CCFI_KEY_IN_REGISTERS
	    ? "out of memory for pointer tags; raise the process's limit"
	    : "out of memory for pointer tags; raise the process's limit, "
	      "or set CCFI_OPTIONS=mode=off");
  return ccfi_state.reserve + used;
}

/* MAP_STACK keeps huge pages away.  */
CCFI_COLD uintptr_t
ccfi_reserve_for_secrets (size_t size)
{
  long start = ccfi_syscall6 (
      SYS_mmap, (long)fresh_start (SECRETS_AREA, 0), (long)size, PROT_NONE,
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  return start < 0 ? 0 : start;
}

void
ccfi_memory_start (void)
{
  ccfi_state.reserve = ccfi_map (RESERVE_SIZE);
}

void
ccfi_unmap (void *start, size_t size)
{
  if ((uintptr_t)start - (uintptr_t)ccfi_state.reserve >= RESERVE_SIZE)
    ccfi_syscall (SYS_munmap, (long)start, (long)size, 0);
}

void *
ccfi_borrow (size_t size)
{
  if (size > SCRATCH_SIZE)
    return map_in (SCRATCH_AREA, size, REQUIRED);
  for (size_t i = 0; i < ARRAY_LENGTH (idle_scratch); i++)
    {
      void *idle
	  = __atomic_exchange_n (&idle_scratch[i], NULL, __ATOMIC_ACQUIRE);
      if (idle)
	return idle;
    }
  return map_in (SCRATCH_AREA, SCRATCH_SIZE, REQUIRED);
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

  size = size > SCRATCH_SIZE ? ccfi_whole_pages (size) : SCRATCH_SIZE;
  if (ccfi_state.hints_obeyed
      && !in_area_p (SCRATCH_AREA, (uintptr_t)start, size))
    return;
  ccfi_unmap (start, size);
  /* To use the place again saves the kernel new page tables.  */
  uintptr_t end = (uintptr_t)start + size;
  __atomic_compare_exchange_n (&hints[SCRATCH_AREA], &end, (uintptr_t)start,
			       false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

/* Return that many zeroed PAGES, or null.  */
static void *
take_pages (size_t pages, enum need need)
{
  if (pages > CHUNK_PAGES / 4)
    return map_in (OTHER_AREA, pages * CCFI_PAGE_SIZE, need);

  uintptr_t cursor = __atomic_load_n (&chunk_cursor, __ATOMIC_RELAXED);
  for (;;)
    {
      size_t taken = cursor % CCFI_PAGE_SIZE;
      bool full = cursor == 0 || taken + pages > CHUNK_PAGES;
      uintptr_t chunk = full ? (uintptr_t)map_in (CHUNK_AREA, CHUNK_SIZE, need)
			     : cursor - taken;
      if (!chunk)
	return map_in (OTHER_AREA, pages * CCFI_PAGE_SIZE, need);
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

/* The loser of a race wastes only address space: it touched nothing.  */
void *
ccfi_link_first (void **link, void *fresh)
{
  void *node = NULL;
  return __atomic_compare_exchange_n (link, &node, fresh, false,
				      __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)
	     ? fresh
	     : node;
}

static void *
populate (void **link, size_t size, enum need need)
{
  void *node = __atomic_load_n (link, __ATOMIC_ACQUIRE);
  return node ? node
	      : ccfi_link_first (link,
				 take_pages (size / CCFI_PAGE_SIZE, need));
}

void *
ccfi_try_populate (void **link, size_t size)
{
  return populate (link, size, OPTIONAL);
}

void *
ccfi_populate (void **link, size_t size)
{
  void *node = populate (link, size, REQUIRED);
  return node ? node : ccfi_link_first (link, ccfi_map (size));
}

/* This maps fresh pages over the old, since a sandbox may forbid madvise.
   After fork they do not merge with their neighbours, and a process has only
   65,530 mappings.  So a short run goes only if it is among the latest.  */
bool
ccfi_discard (uintptr_t start, size_t size)
{
  const size_t short_run = CHUNK_SIZE / 4, latest = 128 * (size_t)CHUNK_SIZE;
  uintptr_t end = __atomic_load_n (&hints[CHUNK_AREA], __ATOMIC_RELAXED);
  return ccfi_state.hints_obeyed && in_area_p (CHUNK_AREA, start, size)
	 && (size >= short_run || end - start <= latest)
	 && ccfi_try_syscall6 (SYS_mmap, (long)start, (long)size,
			       PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0)
		>= 0;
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
