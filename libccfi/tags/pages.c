/* Marks on the program's pages: bitmaps, in a radix tree of their own.
   SPDX-License-Identifier: MIT  */

#include "libccfi/tags/pages.h"

#include "libccfi/support/memory.h"
#include "libccfi/tags/table.h"

enum
{
  WORD_PAGES = 64,
  SHEET_WORDS = CCFI_PAGE_SIZE / sizeof (uint64_t) / CCFI_PAGE_MARKS,
  SHEET_PAGES = SHEET_WORDS * WORD_PAGES,
  NODE_PAGES = SHEET_PAGES * CCFI_NODE_LINKS
};

typedef uint64_t sheet[CCFI_PAGE_MARKS][SHEET_WORDS];

static void *root[CCFI_PLANE (1) / CCFI_PAGE_SIZE / NODE_PAGES];

static void *
follow (void **link, size_t size, bool grow)
{
  return grow ? ccfi_try_populate (link, size)
	      : __atomic_load_n (link, __ATOMIC_ACQUIRE);
}

/* Return the word that has MARK for the page of that NUMBER, or null.  */
static uint64_t *
word_of (enum ccfi_page_mark mark, size_t number, bool grow)
{
  void **node = follow (&root[number / NODE_PAGES % ARRAY_LENGTH (root)],
			CCFI_NODE_LINKS * sizeof *node, grow);
  sheet *words = node ? follow (&node[number % NODE_PAGES / SHEET_PAGES],
				sizeof *words, grow)
		      : NULL;
  return words ? &(*words)[mark][number % SHEET_PAGES / WORD_PAGES] : NULL;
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
ccfi_mark_pages (enum ccfi_page_mark mark, uintptr_t start, size_t size,
		 bool marked)
{
  size_t end = (start + size) / CCFI_PAGE_SIZE;
  for (size_t page = start / CCFI_PAGE_SIZE; page < end;)
    {
      uint64_t *word = word_of (mark, page, marked);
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
ccfi_pages_marked_p (enum ccfi_page_mark mark, uintptr_t start, size_t size)
{
  size_t end = (start + size) / CCFI_PAGE_SIZE;
  for (size_t page = start / CCFI_PAGE_SIZE; page < end;
       page = next_multiple (page, WORD_PAGES))
    {
      const uint64_t *word = word_of (mark, page, false);
      if (!word
	  || bits_of (page, end) & ~__atomic_load_n (word, __ATOMIC_RELAXED))
	return false;
    }
  return true;
}

/* Mark PAGE as discarded.  Return whether that is new.  */
static bool
first_discard_p (uintptr_t page)
{
  size_t number = page / CCFI_PAGE_SIZE;
  uint64_t *word = word_of (CCFI_PAGE_DISCARDED, number, true);
  uint64_t bit = bits_of (number, number + 1);
  if (!word || __atomic_load_n (word, __ATOMIC_RELAXED) & bit)
    return false;
  __atomic_fetch_or (word, bit, __ATOMIC_RELAXED);
  return true;
}

/* Blocks of leaves that lie side by side, and so can go by one system call. */
struct row
{
  uintptr_t start;
  size_t size;
};

static void
discard_row (const struct row *row)
{
  if (row->size)
    ccfi_discard (row->start, row->size);
}

static void
add_block (struct row *row, uintptr_t block)
{
  if (block + CCFI_LEAF_BLOCK_SIZE == row->start)
    row->start = block;
  else if (block != row->start + row->size)
    {
      discard_row (row);
      *row = (struct row){ block, 0 };
    }
  row->size += CCFI_LEAF_BLOCK_SIZE;
}

void
ccfi_discard_leaves (uintptr_t start, size_t size)
{
  if ((start | size | (start + size)) >> CCFI_ADDRESS_BITS)
    return;
  struct row row = { 0, 0 };
  uintptr_t end = (start + size) & -(uintptr_t)CCFI_PAGE_SIZE;
  for (uintptr_t page = ccfi_whole_pages (start); page < end;)
    {
      const uint64_t *leaf = ccfi_leaf_of (page);
      uintptr_t block
	  = leaf && first_discard_p (page) ? ccfi_retire_leaf (page) : 0;
      if (block)
	add_block (&row, block);
      page += leaf ? CCFI_PAGE_SIZE
		   : ccfi_table_gap (page, (end - page) / CCFI_GRANULE)
			 * CCFI_GRANULE;
    }
  discard_row (&row);
}
