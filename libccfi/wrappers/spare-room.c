/* Among threads, all of a block's tags must be saved whenever it might move.
   So one that may have some grows by more than the program asks, and keeps
   that room.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/spare-room.h"

#include "libccfi/tags/walk.h"
#include "libccfi/wrappers/heap.h"
#include "libccfi/wrappers/lifetimes.h"

#include <sys/single_threaded.h>

enum
{
  PLACE_BITS = 6,
  NAME_BITS = 24
};

/* For some blocks, the size that the program asked for last, and a name.  */
static uint64_t requests[1 << PLACE_BITS];

static uint64_t *
request_of (const void *block)
{
  return &requests[ccfi_mix ((uintptr_t)block, 0) >> (64 - PLACE_BITS)];
}

void
ccfi_forget_request (const void *block)
{
  if (__atomic_load_n (request_of (block), __ATOMIC_RELAXED))
    __atomic_store_n (request_of (block), 0, __ATOMIC_RELAXED);
}

/* The program now wants only WANTED of the ROOM bytes in BLOCK.  Drop the tags
   that it has given up since its latest request, if we still know that.  */
static void
drop_spare_room (void *block, size_t room, size_t wanted)
{
  uint64_t name
      = (ccfi_mix ((uintptr_t)block, room) >> 32) % (1 << NAME_BITS) | 1;
  uint64_t latest = __atomic_exchange_n (
      request_of (block), wanted << NAME_BITS | name, __ATOMIC_RELAXED);
  size_t used = latest >> NAME_BITS;
  if (latest % (1 << NAME_BITS) != name || used > room)
    used = room;
  if (wanted < used)
    ccfi_drop ((char *)block + wanted, used - wanted);
}

/* Return how many of the SIZE bytes at START are in pages with a leaf.  */
static size_t
bytes_with_leaves (uintptr_t start, size_t size)
{
  size_t found = 0;
  for (uintptr_t at = start, end = start + size; at < end;)
    {
      size_t gap
	  = ccfi_table_gap (at, (end - at) / CCFI_GRANULE) * CCFI_GRANULE;
      size_t step = gap ? gap : CCFI_PAGE_SIZE;
      found += gap ? 0 : step;
      at += step;
    }
  return found < size ? found : size;
}

/* Return BLOCK's room if WANTED is near that and it may have tags, else 0.  */
static size_t
room_near (void *block, size_t wanted, ccfi_code allocator)
{
  if (wanted < CCFI_LEAST_WITH_SPARE_ROOM)
    return 0;
  size_t room = ccfi_room_in_place (ccfi_size_before (block, allocator));
  size_t granules = room / CCFI_GRANULE;
  return wanted >= room - room / 4 && wanted <= room + room / 8
		 && ccfi_table_gap ((uintptr_t)block, granules) != granules
	     ? room
	     : 0;
}

size_t
__ccfi_resize_count (void *block, size_t count, size_t size,
		     ccfi_code allocator)
{
  size_t wanted;
  if (__libc_single_threaded || !block
      || __builtin_mul_overflow (count, size, &wanted))
    return count;
  size_t room = room_near (block, wanted, allocator);
  if (room && wanted <= room)
    {
      drop_spare_room (block, room, wanted);
      return room / size;
    }
  ccfi_forget_request (block);
  /* This counts against the process's limits.  So ask only for a small part of
     what the leaves take anyway.  */
  size_t generous = room + bytes_with_leaves ((uintptr_t)block, room) / 8;
  return generous > wanted ? generous / size : count;
}
