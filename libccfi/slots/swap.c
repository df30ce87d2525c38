/* Exchanging bytes of no known type, with their tags.  A temporary copy would
   need memory for tags of its own, so the bytes change places first, and then
   the tags, a window at a time.
   SPDX-License-Identifier: MIT  */

#include "libccfi/slots/swap.h"

#include "libccfi/slots/copies.h"
#include "libccfi/tags/tags.h"
#include "libccfi/tags/walk.h"

enum
{
  WINDOW_SIZE = 64
};

/* The tags of the slots that start in the SIZE bytes at START.  */
struct window
{
  uintptr_t start;
  size_t size;
  size_t count;
  /* Each byte may be protected data, and each granule have a stale tag.  */
  struct
  {
    uint64_t tag;
    uintptr_t granule;
  } taken[WINDOW_SIZE + WINDOW_SIZE / CCFI_GRANULE + 1];
};

static void
take_one (uint64_t *place, uintptr_t granule, void *data)
{
  struct window *window = data;
  uint64_t tag = ccfi_tag_read (place);
  if (ccfi_tag_slot (tag, granule) - window->start >= window->size
      || window->count == ARRAY_LENGTH (window->taken))
    return;
  window->taken[window->count].tag = tag;
  window->taken[window->count++].granule = granule;
  ccfi_tag_write (place, 0);
}

static void
take_tags (struct window *window, const struct ccfi_transfer *transfer,
	   size_t offset)
{
  size_t rest = transfer->size - offset;
  window->start = transfer->from + offset;
  window->size = rest < WINDOW_SIZE ? rest : WINDOW_SIZE;
  window->count = 0;
  ccfi_table_visit (window->start, window->size, false, take_one, window);
}

static void
carry_tags (const struct window *window, const struct ccfi_transfer *transfer)
{
  for (size_t i = 0; i < window->count; i++)
    {
      uint64_t tag = window->taken[i].tag;
      uintptr_t granule = window->taken[i].granule;
      uintptr_t to
	  = ccfi_tag_slot (tag, granule) - transfer->from + transfer->to;
      /* With no tag at all, a corrupt zero would pass.  */
      if (!ccfi_carry_tag (transfer, tag, granule)
	  && ccfi_domain_of (tag) == CCFI_DOMAIN_DATA)
	ccfi_tag_write (ccfi_table_place (ccfi_tag_key (to, tag)),
			ccfi_tag_fields (to, tag & CCFI_ACCESS_KIND_MASK));
    }
}

static void
swap_bytes (char *a, char *b, size_t size)
{
  size_t i = 0;
  for (; size - i >= sizeof (uintptr_t); i += sizeof (uintptr_t))
    {
      uintptr_t word = ccfi_read_word ((uintptr_t)a + i);
      ccfi_write_word ((uintptr_t)a + i, ccfi_read_word ((uintptr_t)b + i));
      ccfi_write_word ((uintptr_t)b + i, word);
    }
  for (; i < size; i++)
    {
      char byte = a[i];
      a[i] = b[i];
      b[i] = byte;
    }
}

void
ccfi_swap (char *a, char *b, size_t size)
{
  struct ccfi_transfer forth
      = { (uintptr_t)b, (uintptr_t)a, (uintptr_t)b, size };
  struct ccfi_transfer back
      = { (uintptr_t)a, (uintptr_t)b, (uintptr_t)a, size };
  swap_bytes (a, b, size);
  for (size_t offset = 0; offset < size; offset += WINDOW_SIZE)
    {
      struct window of_a;
      struct window of_b;
      take_tags (&of_a, &forth, offset);
      take_tags (&of_b, &back, offset);
      carry_tags (&of_a, &forth);
      carry_tags (&of_b, &back);
    }
}
