/* Stand-ins for qsort and qsort_r.  The comparison may call the records'
   callbacks, so the records stay where they are while libc sorts pointers to
   them, and then move once.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/sort.h"

#include "libccfi/loose/callable.h"
#include "libccfi/slots/copies.h"
#include "libccfi/support/memory.h"
#include "libccfi/tags/table.h"
#include "libccfi/wrappers/lifetimes.h"

#include <stdlib.h>

typedef int comparison (const void *, const void *, void *);

struct order
{
  comparison *compare;
  void *argument;
};

int
ccfi_compare_pointed_to (const void *a, const void *b, void *data)
{
  /* ORDER is on the stack, in reach of the program's bugs.  */
  const struct order *order = data;
  comparison *compare
      = (comparison *)ccfi_check_callable ((ccfi_code)order->compare);
  return compare (*(void *const *)a, *(void *const *)b, order->argument);
}

static void
note_tag (uint64_t *place, uintptr_t granule, void *found)
{
  (void)place;
  (void)granule;
  *(bool *)found = true;
}

static bool
tagged_p (const void *records, size_t count, size_t size)
{
  bool found = false;
  if (count > 1)
    ccfi_table_visit ((uintptr_t)records, count * size, false, note_tag,
		      &found);
  return found;
}

/* Make place I of RECORDS hold what SOURCES[I] points at, one cycle of the
   permutation at a time.  */
static void
permute (char *records, size_t count, size_t size, char **sources, char *spare)
{
  for (size_t first = 0; first < count; first++)
    {
      char *start = records + first * size;
      if (sources[first] == start)
	continue;
      __ccfi_memmove (spare, start, size);
      for (char *place = start; place;)
	{
	  char **source = &sources[(size_t)(place - records) / size];
	  char *next = *source == start ? NULL : *source;
	  __ccfi_memmove (place, next ? next : spare, size);
	  *source = place;
	  place = next;
	}
    }
  ccfi_drop (spare, size);
}

static void
sort_tagged (char *records, size_t count, size_t size, struct order *order)
{
  char *storage[128];
  struct ccfi_buffer buffer = CCFI_BUFFER_IN (storage);
  char **sources
      = ccfi_buffer_extend (&buffer, count * sizeof *sources + size);
  for (size_t i = 0; i < count; i++)
    sources[i] = records + i * size;
  qsort_r (sources, count, sizeof *sources, ccfi_compare_pointed_to, order);
  permute (records, count, size, sources, (char *)(sources + count));
  ccfi_buffer_release (&buffer);
}

void
ccfi_qsort_r (void *records, size_t count, size_t size, comparison *compare,
	      void *argument)
{
  if (tagged_p (records, count, size))
    sort_tagged (records, count, size, &(struct order){ compare, argument });
  else
    qsort_r (records, count, size, compare, argument);
}

void
ccfi_qsort (void *records, size_t count, size_t size,
	    int (*compare) (const void *, const void *))
{
  /* The calling convention lets COMPARE ignore a third argument.  */
  if (tagged_p (records, count, size))
    sort_tagged (records, count, size,
		 &(struct order){ (comparison *)(ccfi_code)compare, NULL });
  else
    qsort (records, count, size, compare);
}
