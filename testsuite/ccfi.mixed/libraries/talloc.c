/* Destructors, and records with callbacks that talloc copies and moves.
   Needs: talloc */
#include "common.h"
#include "entry.h"
#include <talloc.h>

struct request
{
  int (*finish) (int);
  int *total;
};

static int
destroy (struct request *request)
{
  *request->total += request->finish (1);
  return 0;
}

int
main (void)
{
  int total = 0;
  void *root = talloc_new (NULL);
  /* A pool gives the same memory out again.  */
  void *pool = talloc_pool (root, 1024);
  for (int i = 0; i < 2; i++)
    {
      struct request *request = talloc_zero (pool, struct request);
      CHECK (request->finish == NULL);
      *request = (struct request){ i ? thrice : twice, &total };
      talloc_set_destructor (request, destroy);
      talloc_free (request);
    }
  CHECK (total == 5);

  struct request model = { twice, &total };
  struct request *copy = talloc_memdup (pool, &model, sizeof model);
  talloc_set_destructor (copy, destroy);
  talloc_free (talloc_steal (root, copy));
  CHECK (total == 7);

  struct entry *entries = NULL;
  for (int i = 0; i < 100; i++)
    {
      entries = talloc_realloc (pool, entries, struct entry, i + 1);
      entries[i] = ENTRY (i);
    }
  for (size_t i = 0; i < talloc_array_length (entries); i++)
    CHECK_ENTRY (entries[i]);
  talloc_free (root);
}
