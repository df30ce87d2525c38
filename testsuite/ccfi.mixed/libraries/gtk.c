/* The interfaces of a tree model, which need no display.
   Needs: gtk+-3.0 */
#include "common.h"
#include "entry.h"
#include <gtk/gtk.h>

typedef struct entry Entry;

static Entry *
entry_copy (const Entry *entry)
{
  Entry *copy = g_new (Entry, 1);
  *copy = *entry;
  return copy;
}
G_DEFINE_BOXED_TYPE (Entry, entry, entry_copy, g_free)

static int
by_key (GtkTreeModel *model, GtkTreeIter *a, GtkTreeIter *b, gpointer weigh)
{
  Entry *first, *second;
  gtk_tree_model_get (model, a, 0, &first, -1);
  gtk_tree_model_get (model, b, 0, &second, -1);
  int order = ((int (*) (int))weigh) (first->key - second->key);
  g_free (first);
  g_free (second);
  return order;
}

int
main (void)
{
  GtkListStore *store
      = gtk_list_store_new (2, entry_get_type (), G_TYPE_POINTER);
  for (int i = 5; i > 0; i--)
    gtk_list_store_insert_with_values (store, NULL, -1, 0, &ENTRY (i), 1,
				       thrice, -1);
  GtkTreeSortable *sortable = GTK_TREE_SORTABLE (store);
  GtkTreeSortableIface *sorter = GTK_TREE_SORTABLE_GET_IFACE (store);
  sorter->set_sort_func (sortable, 0, by_key, (gpointer)twice, NULL);
  sorter->set_sort_column_id (sortable, 0, GTK_SORT_ASCENDING);

  GtkTreeModel *model = GTK_TREE_MODEL (store);
  GtkTreeModelIface methods = *GTK_TREE_MODEL_GET_IFACE (model);
  GtkTreeIter row;
  int key = 0;
  for (gboolean more = methods.iter_children (model, &row, NULL); more;
       more = methods.iter_next (model, &row))
    {
      Entry *entry;
      int (*run) (int);
      gtk_tree_model_get (model, &row, 0, &entry, 1, &run, -1);
      CHECK (entry->key == ++key && run (2) == 6);
      CHECK_ENTRY (*entry);
      g_free (entry);
    }
  CHECK (key == 5);
  g_object_unref (store);

  GtkEntryBuffer *buffer = gtk_entry_buffer_new ("four", -1);
  CHECK (GTK_ENTRY_BUFFER_GET_CLASS (buffer)->get_length (buffer) == 4);
  g_object_unref (buffer);
}
