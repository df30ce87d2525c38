/* Indexes of the long lists that a module has, for a program that asks about
   many functions.

   An index is writable, so each item has a MAC.  Corrupting it hides items,
   and cannot add any.  So where a missing item would let a check pass, a miss
   must be followed by a search of the list itself.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_INDEX_H
#define CCFI_INDEX_H

#include "libccfi/modules/dynamic.h"
#include "libccfi/tags/claims.h"

struct ccfi_indexer;

/* List ITEM, a user address, under KEY.  */
void ccfi_index_item (struct ccfi_indexer *indexer, uintptr_t key,
		      uintptr_t item);

/* A list that never changes.  */
struct ccfi_list
{
  enum ccfi_claim claim;
  /* Give ccfi_index_item all of MODULE's items.  */
  void (*enumerate) (const struct ccfi_module *module,
		     struct ccfi_indexer *indexer);
};

struct ccfi_index
{
  struct ccfi_index_table *table;
  enum ccfi_claim claim;
  uintptr_t owner;
};

/* Set *INDEX to that of MODULE's LIST.  Return false if the caller should
   search the list: it is short, or has seldom been asked for.  */
bool ccfi_index_find (const struct ccfi_module *module,
		      const struct ccfi_list *list, struct ccfi_index *index);

/* Whether TEST holds for an item under KEY.  They come in the reverse of the
   list's order, and TEST may be given others of the list too.  */
bool ccfi_indexed_any (const struct ccfi_index *index, uintptr_t key,
		       ccfi_address_test *test, void *data);

#endif
