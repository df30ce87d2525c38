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
  CHUNK_SIZE = CHUNK_PAGES * CCFI_PAGE_SIZE
};

/* The current chunk's address plus the number of pages taken from it.  */
static uintptr_t chunk_cursor;

void *
ccfi_map (size_t size)
{
  long start = ccfi_syscall6 (SYS_mmap, 0, (long)size, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start < 0)
    ccfi_fatal (
	CCFI_PINNED
	    ? "out of memory for pointer tags; raise the process's limit"
	    : "out of memory for pointer tags; raise the process's limit, "
	      "or set CCFI_OPTIONS=mode=off");
  return (void *)start;
}

void
ccfi_unmap (void *start, size_t size)
{
  ccfi_syscall (SYS_munmap, (long)start, (long)size, 0);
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
      uintptr_t chunk
	  = full ? (uintptr_t)ccfi_map (CHUNK_SIZE) : cursor - taken;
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
