/* Indexes of a module's lists: hash tables with chains, which are made once
   and never freed.  Until one is ready, other threads search the list.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/index.h"

#include "libccfi/support/memory.h"
#include "libccfi/tags/facts.h"

enum
{
  /* An index takes memory, and about as long as this many searches.  */
  SEARCHES = 64,
  FEWEST_ITEMS = 128,
  /* A tag's fields have the number of the next entry in its chain.  */
  MOST_ITEMS = (1 << CCFI_TAG_FIELD_BITS) - 1,
  SHELF_BITS = 11,
  SHELVES_TO_TRY = 16
};

struct entry
{
  uintptr_t item;
  uint64_t tag;
};

/* The entries count from 1.  After them come as many heads of chains.  */
struct ccfi_index_table
{
  size_t count;
  struct entry entries[];
};

struct ccfi_indexer
{
  struct ccfi_index index; /* It has no table while the items are counted.  */
  size_t count;
};

/* What there is for one list of one module.  */
struct shelf
{
  uint64_t name;
  size_t searches;
  struct ccfi_index_table *table;
};

static uint32_t *
head_of (struct ccfi_index_table *table, uintptr_t key)
{
  uint32_t *heads = (uint32_t *)&table->entries[table->count];
  return &heads[(ccfi_mix (key, 0) >> 32) * table->count >> 32];
}

void
ccfi_index_item (struct ccfi_indexer *indexer, uintptr_t key, uintptr_t item)
{
  const struct ccfi_index *index = &indexer->index;
  if (item >> CCFI_ADDRESS_BITS)
    return;
  size_t number = ++indexer->count;
  if (!index->table || number > index->table->count)
    return;
  uint32_t *head = head_of (index->table, key);
  index->table->entries[number - 1] = (struct entry){
    item, ccfi_sign (ccfi_fact (index->claim, item, index->owner), *head)
  };
  *head = number;
}

/* Return a table for INDEX, or null.  */
static struct ccfi_index_table *
make_table (const struct ccfi_module *module, const struct ccfi_list *list,
	    const struct ccfi_index *index)
{
  struct ccfi_indexer indexer = { *index, 0 };
  list->enumerate (module, &indexer);
  size_t count = indexer.count;
  size_t size = sizeof (struct ccfi_index_table)
		+ count * (sizeof (struct entry) + sizeof (uint32_t));
  void *memory = NULL;
  if (count < FEWEST_ITEMS || count > MOST_ITEMS
      || !ccfi_try_populate (&memory, ccfi_whole_pages (size)))
    return NULL;

  indexer.index.table = memory;
  indexer.index.table->count = count;
  indexer.count = 0;
  list->enumerate (module, &indexer);
  return memory;
}

/* Return the shelf for INDEX, or null if there is no room.  */
static struct shelf *
shelf_for (const struct ccfi_index *index)
{
  static struct shelf shelves[1 << SHELF_BITS];
  uint64_t name = ccfi_block_low (index->owner, 0, index->claim);
  size_t first = ccfi_mix (name, 0) >> (64 - SHELF_BITS);
  for (size_t i = first; i < first + SHELVES_TO_TRY; i++)
    {
      struct shelf *shelf = &shelves[i % ARRAY_LENGTH (shelves)];
      uint64_t found = __atomic_load_n (&shelf->name, __ATOMIC_RELAXED);
      if ((!found
	   && __atomic_compare_exchange_n (&shelf->name, &found, name, false,
					   __ATOMIC_RELAXED, __ATOMIC_RELAXED))
	  || found == name)
	return shelf;
    }
  return NULL;
}

/* Count one of SEARCHES, up to the limit.  Return the number before it.  */
static size_t
count_search (size_t *searches)
{
  size_t before = __atomic_load_n (searches, __ATOMIC_RELAXED);
  return before > SEARCHES
	     ? before
	     : __atomic_fetch_add (searches, 1, __ATOMIC_RELAXED);
}

bool
ccfi_index_find (const struct ccfi_module *module,
		 const struct ccfi_list *list, struct ccfi_index *index)
{
  /* Most programs never touch the shelves' pages.  */
  static size_t all_searches;
  if (!ccfi_checking_p () || (!module->permanent && !module->digest)
      || count_search (&all_searches) < SEARCHES)
    return false;

  *index = (struct ccfi_index){ NULL, list->claim,
				module->digest ? (uintptr_t)module->digest
					       : module->start };
  struct shelf *shelf = shelf_for (index);
  if (!shelf)
    return false;
  if (count_search (&shelf->searches) == SEARCHES)
    __atomic_store_n (&shelf->table, make_table (module, list, index),
		      __ATOMIC_RELEASE);
  index->table = __atomic_load_n (&shelf->table, __ATOMIC_ACQUIRE);
  return index->table != NULL;
}

bool
ccfi_indexed_any (const struct ccfi_index *index, uintptr_t key,
		  ccfi_address_test *test, void *data)
{
  for (size_t number = *head_of (index->table, key); number;)
    {
      const struct entry *entry = &index->table->entries[number - 1];
      uintptr_t item = ccfi_read_word ((uintptr_t)&entry->item);
      uint64_t tag = entry->tag;
      if (item >> CCFI_ADDRESS_BITS == 0
	  && ccfi_signed_p (ccfi_fact (index->claim, item, index->owner), tag)
	  && test (item, data))
	return true;
      number = tag & MOST_ITEMS;
    }
  return false;
}
