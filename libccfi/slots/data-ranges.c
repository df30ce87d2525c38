/* Checking and signing the protected data that a range of bytes touches, for
   what reads or writes an object other than by the name of a scalar.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/data.h"
#include "libccfi/slots/objects.h"
#include "libccfi/slots/strength.h"

struct range
{
  uintptr_t object;
  size_t size;
  const char *layout;
  uint32_t flags;
  uintptr_t caller;
  /* As offsets from the object.  */
  size_t start;
  size_t end;
};

/* Return the part that lies in the object.  What runs past it is an overflow,
   and must not make its neighbours valid.  */
static struct range
range_in (struct range range, const char *start, size_t length)
{
  const size_t no_limit = CCFI_PLANE (1);
  size_t limit = range.flags & CCFI_RANGE_REPEATS ? no_limit : range.size;
  range.start = (uintptr_t)start - range.object;
  if (!range.object || range.start >= limit || ccfi_state.mode == CCFI_OFF)
    return (struct range){ 0 };
  if (range.flags & CCFI_RANGE_ALL)
    range.start = 0;
  if (length > limit - range.start)
    length = limit - range.start;
  for (size_t i = 0; range.flags & CCFI_RANGE_STRING && i < length; i++)
    if (!ccfi_defined (((const volatile uint8_t *)start)[i]))
      length = i + 1;
  range.end = range.start + length;
  return range;
}

typedef void slot_visitor (const struct range *range, uintptr_t slot,
			   const struct ccfi_run *run);

static void
visit_run (const struct range *range, size_t element,
	   const struct ccfi_run *run, slot_visitor *visit)
{
  size_t first = element + run->offset;
  size_t first_end = first + ccfi_slot_size (run->access);
  size_t i = range->start < first_end
		 ? 0
		 : (range->start - first_end) / run->stride + 1;
  for (; i < run->count && first + i * run->stride < range->end; i++)
    visit (range, range->object + first + i * run->stride, run);
}

static void
visit_range (struct range range, slot_visitor *visit)
{
  if (range.start == range.end)
    return;
  for (size_t element = range.start - range.start % range.size;
       element < range.end; element += range.size)
    CCFI_FOR_EACH_RUN (run, range.layout)
      visit_run (&range, element, run, visit);
}

static void
check_slot (const struct range *range, uintptr_t slot,
	    const struct ccfi_run *run)
{
  struct ccfi_load load = { slot,	   ccfi_read_slot (slot, run->access),
			    run->access,   ccfi_layout_name (range->layout),
			    range->caller, run->key };
  if (ccfi_counting_p ())
    ccfi_count_load (&load);
  ccfi_check_data (&load, range->flags);
}

static void
sign_slot (const struct range *range, uintptr_t slot,
	   const struct ccfi_run *run)
{
  if (range->flags & CCFI_RANGE_LENT)
    ccfi_unbind_data (slot);
  else
    ccfi_sign_slot (slot, ccfi_read_slot (slot, run->access),
		    run->access & CCFI_ACCESS_KIND_MASK);
}

void
__ccfi_check_bytes (void *object, size_t size, const char *layout, void *start,
		    size_t length, uint32_t flags)
{
  struct range range
      = { (uintptr_t)object, size, layout, flags, CCFI_CALLER (), 0, 0 };
  visit_range (range_in (range, start, length), check_slot);
}

void
__ccfi_sign_bytes (void *object, size_t size, const char *layout, void *start,
		   size_t length, uint32_t flags)
{
  struct range range = { (uintptr_t)object, size, layout, flags, 0, 0, 0 };
  visit_range (range_in (range, start, length), sign_slot);
}
