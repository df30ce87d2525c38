/* Stand-ins for qsort and qsort_r.  The comparison may call the records'
   callbacks, so the records stay where they are while libc sorts pointers to
   them, and then move once.  A sort that is not libc's gets the program's own
   arguments.
   SPDX-License-Identifier: MIT  */

#include "libccfi/wrappers/sort.h"

#include "libccfi/loose/callable.h"
#include "libccfi/modules/modules.h"
#include "libccfi/slots/swap.h"
#include "libccfi/support/memory.h"
#include "libccfi/tags/walk.h"
#include "libccfi/wrappers/foreign-sort.h"

/* These are null unless we are linked with libc itself.  */
extern __typeof__ (qsort_r) __qsort_r CCFI_INTERNAL __attribute__ ((weak));
extern __typeof__ (qsort) __wrap_qsort CCFI_INTERNAL __attribute__ ((weak));

void
ccfi_sort_start (void)
{
  struct ccfi_module plain;
  struct ccfi_module reentrant;
  ccfi_state.libc_sorts
      = ccfi_implementer_of ((uintptr_t)qsort, &plain)
	&& ccfi_implementer_of ((uintptr_t)qsort_r, &reentrant)
	&& plain.start == reentrant.start
	&& (plain.role == CCFI_MODULE_BASE
	    || (qsort_r == __qsort_r && !__wrap_qsort));
}

typedef int comparison (const void *, const void *, void *);

struct order
{
  comparison *compare;
  void *argument;
};

static int
compare_records (const void *a, const void *b, const struct order *order)
{
  /* ORDER is on the stack, in reach of the program's bugs.  */
  ccfi_code compare
      = (ccfi_code)((const volatile struct order *)order)->compare;
  return ((comparison *)ccfi_check_callable (compare)) (a, b, order->argument);
}

int
ccfi_compare_pointed_to (const void *a, const void *b, void *order)
{
  return compare_records (*(void *const *)a, *(void *const *)b, order);
}

static void
note_tag (uint64_t *place, uintptr_t granule, void *found)
{
  (void)place;
  (void)granule;
  *(bool *)found = true;
}

/* Whether the records have tags, and libc would sort them.  */
static bool
ours_to_sort_p (const void *records, size_t count, size_t size)
{
  bool found = false;
  if (count > 1 && ccfi_state.libc_sorts)
    ccfi_table_visit ((uintptr_t)records, count * size, false, note_tag,
		      &found);
  return found;
}

/* Make place I of RECORDS hold what SOURCES[I] points at, one cycle of the
   permutation at a time.  */
static void
permute (char *records, size_t count, size_t size, char **sources)
{
  for (size_t first = 0; first < count; first++)
    {
      char *start = records + first * size;
      for (char *place = start; place;)
	{
	  char **source = &sources[(size_t)(place - records) / size];
	  char *next = *source == start ? NULL : *source;
	  if (next)
	    ccfi_swap (place, next, size);
	  *source = place;
	  place = next;
	}
    }
}

/* Move the record at ROOT down to its place in a heap of COUNT.  */
static void
sift_down (char *records, size_t root, size_t count, size_t size,
	   const struct order *order)
{
  for (size_t child; (child = 2 * root + 1) < count; root = child)
    {
      char *larger = records + child * size;
      if (child + 1 < count
	  && compare_records (larger, larger + size, order) < 0)
	larger = records + ++child * size;
      if (compare_records (records + root * size, larger, order) >= 0)
	return;
      ccfi_swap (records + root * size, larger, size);
    }
}

/* qsort cannot fail.  With no memory, libc too falls back on a heapsort.  */
static void
sort_in_place (char *records, size_t count, size_t size,
	       const struct order *order)
{
  for (size_t root = count / 2; root--;)
    sift_down (records, root, count, size, order);
  while (--count)
    {
      ccfi_swap (records, records + count * size, size);
      sift_down (records, 0, count, size, order);
    }
}

static void
sort_tagged (char *records, size_t count, size_t size, struct order *order)
{
  char *storage[128];
  char **sources = count <= ARRAY_LENGTH (storage)
		       ? storage
		       : ccfi_borrow (count * sizeof *sources);
  if (!sources)
    {
      sort_in_place (records, count, size, order);
      return;
    }
  for (size_t i = 0; i < count; i++)
    sources[i] = records + i * size;
  qsort_r (sources, count, sizeof *sources, ccfi_compare_pointed_to, order);
  permute (records, count, size, sources);
  if (sources != storage)
    ccfi_give_back (sources, count * sizeof *sources);
}

size_t
__ccfi_sorting (void *records, size_t count, size_t size, ccfi_code sorter)
{
  if (sorter == (ccfi_code)qsort || sorter == (ccfi_code)qsort_r)
    return 0;
  return ccfi_lend_records (records, count, size);
}

static size_t
lend_unless_to_libc (void *records, size_t count, size_t size)
{
  return ccfi_state.libc_sorts ? 0 : ccfi_lend_records (records, count, size);
}

void
ccfi_qsort_r (void *records, size_t count, size_t size, comparison *compare,
	      void *argument)
{
  if (ours_to_sort_p (records, count, size))
    {
      sort_tagged (records, count, size, &(struct order){ compare, argument });
      return;
    }
  size_t ticket = lend_unless_to_libc (records, count, size);
  qsort_r (records, count, size, compare, argument);
  __ccfi_sorted (records, count, size, ticket);
}

void
ccfi_qsort (void *records, size_t count, size_t size,
	    int (*compare) (const void *, const void *))
{
  if (ours_to_sort_p (records, count, size))
    {
      /* The calling convention lets COMPARE ignore a third argument.  */
      sort_tagged (records, count, size,
		   &(struct order){ (comparison *)(ccfi_code)compare, NULL });
      return;
    }
  size_t ticket = lend_unless_to_libc (records, count, size);
  qsort (records, count, size, compare);
  __ccfi_sorted (records, count, size, ticket);
}
