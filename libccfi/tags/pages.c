/* Which pages are anonymous, as a bitmap in a radix tree of its own; and
   discarding the leaves of freed ones.
   SPDX-License-Identifier: MIT  */

#include "libccfi/tags/pages.h"

#include "libccfi/support/memory.h"
#include "libccfi/tags/walk.h"

enum
{
  WORD_PAGES = 64,
  SHEET_WORDS = CCFI_PAGE_SIZE / sizeof (uint64_t),
  SHEET_PAGES = SHEET_WORDS * WORD_PAGES,
  NODE_PAGES = SHEET_PAGES * CCFI_NODE_LINKS
};

static void *root[CCFI_PLANE (1) / CCFI_PAGE_SIZE / NODE_PAGES];

static void *
follow (void **link, size_t size, bool grow)
{
  return grow ? ccfi_try_populate (link, size)
	      : __atomic_load_n (link, __ATOMIC_ACQUIRE);
}

/* Return the word that has the bit for the page of that NUMBER, or null.  */
static uint64_t *
word_of (size_t number, bool grow)
{
  void **node = follow (&root[number / NODE_PAGES % ARRAY_LENGTH (root)],
			CCFI_NODE_LINKS * sizeof *node, grow);
  uint64_t *words = node ? follow (&node[number % NODE_PAGES / SHEET_PAGES],
				   CCFI_PAGE_SIZE, grow)
			 : NULL;
  return words ? &words[number % SHEET_PAGES / WORD_PAGES] : NULL;
}

/* Return the first multiple of UNIT above NUMBER.  */
static size_t
next_multiple (size_t number, size_t unit)
{
  return (number / unit + 1) * unit;
}

/* Return the bits in FIRST's word of the pages from there up to END.  */
static uint64_t
bits_of (size_t first, size_t end)
{
  uint64_t bits
      = end - first < WORD_PAGES ? ((uint64_t)1 << (end - first)) - 1 : ~0UL;
  return bits << first % WORD_PAGES;
}

void
ccfi_mark_anonymous (uintptr_t start, size_t size, bool marked)
{
  size_t end = (start + size) / CCFI_PAGE_SIZE;
  for (size_t page = start / CCFI_PAGE_SIZE; page < end;)
    {
      uint64_t *word = word_of (page, marked);
      uint64_t bits = bits_of (page, end);
      if (word && !~bits)
	__atomic_store_n (word, marked ? bits : 0, __ATOMIC_RELAXED);
      else if (word && marked)
	__atomic_fetch_or (word, bits, __ATOMIC_RELAXED);
      else if (word)
	__atomic_fetch_and (word, ~bits, __ATOMIC_RELAXED);
      page = next_multiple (page, word ? WORD_PAGES : SHEET_PAGES);
    }
}

bool
ccfi_anonymous_p (uintptr_t start, size_t size)
{
  size_t end = (start + size) / CCFI_PAGE_SIZE;
  for (size_t page = start / CCFI_PAGE_SIZE; page < end;
       page = next_multiple (page, WORD_PAGES))
    {
      const uint64_t *word = word_of (page, false);
      if (!word
	  || bits_of (page, end) & ~__atomic_load_n (word, __ATOMIC_RELAXED))
	return false;
    }
  return true;
}

/* Blocks of leaves that lie side by side, and so can go by one system call. */
struct row
{
  uintptr_t start;
  size_t size;
};

static void
discard_row (struct row row)
{
  if (row.size && !ccfi_discard (row.start, row.size))
    for (size_t done = 0; done < row.size; done += CCFI_LEAF_BLOCK_SIZE)
      ccfi_spare_block (row.start + done);
}

/* Add PART to ROW, if they make one.  */
static bool
join (struct row *row, struct row part)
{
  if (!row->size || part.start + part.size == row->start)
    row->start = part.start;
  else if (part.start != row->start + row->size)
    return false;
  row->size += part.size;
  return true;
}

/* Blocks come in the order of their addresses, but for one that has waited for
   its second leaf.  So there is a row on each side of that.  */
static void
add_block (struct row rows[2], uintptr_t start)
{
  struct row block = { start, CCFI_LEAF_BLOCK_SIZE };
  if (!join (&rows[0], block) && !join (&rows[1], block))
    {
      discard_row (rows[0]);
      rows[0] = rows[1];
      rows[1] = block;
    }
  if (rows[1].size && join (&rows[0], rows[1]))
    rows[1].size = 0;
}

void
ccfi_discard_leaves (uintptr_t start, size_t size)
{
  if ((start | size | (start + size)) >> CCFI_ADDRESS_BITS)
    return;
  struct row rows[2] = { 0 };
  uintptr_t end = (start + size) & -(uintptr_t)CCFI_PAGE_SIZE;
  for (uintptr_t page = ccfi_whole_pages (start); page < end;)
    {
      const uint64_t *leaf = ccfi_leaf_of (page);
      uintptr_t block = leaf ? ccfi_park_leaf (page) : 0;
      if (block)
	add_block (rows, block);
      page += leaf ? CCFI_PAGE_SIZE
		   : ccfi_table_gap (page, (end - page) / CCFI_GRANULE)
			 * CCFI_GRANULE;
    }
  discard_row (rows[0]);
  discard_row (rows[1]);
}
