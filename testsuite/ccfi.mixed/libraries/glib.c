/* Records in GLib's containers, and callbacks through its casts.
   Needs: glib-2.0 gmodule-2.0 */
#include "common.h"
#include "entry.h"
#include <gmodule.h>

struct job
{
  int (*run) (int);
  int result;
};

static int
by_key (const struct entry *a, const struct entry *b)
{
  return a->key - b->key;
}

static void
work (struct job *job, UNUSED void *data)
{
  job->result = job->run (5);
}

OPAQUE static void
append (GArray *array, const void *record)
{
  g_array_append_vals (array, record, 1);
}

int
main (void)
{
  struct job job = { twice, 0 };
  GList *list = g_list_append (NULL, &job);
  g_list_foreach (list, (GFunc)work, NULL);
  CHECK (job.result == 10);
  g_list_free (list);

  GHashTable *table = g_hash_table_new (g_str_hash, g_str_equal);
  g_hash_table_insert (table, "thrice", (gpointer)thrice);
  int (*found) (int) = NULL;
  CHECK (g_hash_table_lookup_extended (table, "thrice", NULL,
				       (gpointer *)&found));
  CHECK (found (2) == 6);
  g_hash_table_unref (table);

  GModule *self = g_module_open (NULL, 0);
  CHECK (g_module_symbol (self, "abs", (gpointer *)&found) && found (-4) == 4);
  g_module_close (self);

  CHECK (g_main_context_get_poll_func (NULL) (NULL, 0, 0) == 0);
  GSource *idle = g_idle_source_new ();
  int timeout;
  CHECK (idle->source_funcs->prepare (idle, &timeout));
  g_source_unref (idle);

  struct job *copy = g_memdup2 (&job, sizeof job);
  CHECK (copy->run (1) == 2);
  copy = g_renew (struct job, copy, 20000);
  CHECK (copy->run (2) == 4);
  g_free (copy);

  GArray *array = g_array_new (FALSE, FALSE, sizeof (struct entry));
  for (int i = 0; i < 50; i++)
    {
      struct entry low = ENTRY (i), high = ENTRY (100 + i);
      g_array_prepend_val (array, high);
      append (array, &low);
    }
  g_array_remove_index (array, 3);
  g_array_sort (array, (GCompareFunc)by_key);
  for (guint i = 0; i < array->len; i++)
    CHECK_ENTRY (g_array_index (array, struct entry, i));
  g_array_unref (array);
}
