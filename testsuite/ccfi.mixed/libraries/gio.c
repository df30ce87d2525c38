/* A subclass that chains up, signals, and the class tables of GIO.
   Needs: gio-2.0 */
#include "common.h"
#include <gio/gio.h>

typedef struct
{
  GMemoryInputStream parent;
} Counted;
typedef struct
{
  GMemoryInputStreamClass parent;
  void (*note) (Counted *, int);
} CountedClass;
G_DEFINE_TYPE (Counted, counted, G_TYPE_MEMORY_INPUT_STREAM)

static int notes;

static void
note (UNUSED Counted *self, int amount)
{
  notes += amount;
}

static gssize
counted_read (GInputStream *stream, void *buffer, gsize size,
	      GCancellable *cancel, GError **error)
{
  g_signal_emit_by_name (stream, "note", 1);
  return G_INPUT_STREAM_CLASS (counted_parent_class)
      ->read_fn (stream, buffer, size, cancel, error);
}

static void
counted_init (UNUSED Counted *self)
{
}

static void
counted_class_init (CountedClass *class)
{
  G_INPUT_STREAM_CLASS (class)->read_fn = counted_read;
  class->note = note;
  g_signal_new ("note", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST,
		G_STRUCT_OFFSET (CountedClass, note), NULL, NULL, NULL,
		G_TYPE_NONE, 1, G_TYPE_INT);
}

int
main (void)
{
  g_setenv ("GIO_USE_VFS", "local", TRUE);
  /* GObject copies our class structure to make that of the subclass.  */
  GType derived = g_type_register_static_simple (
      counted_get_type (), "Derived", sizeof (CountedClass), NULL,
      sizeof (Counted), NULL, 0);
  Counted *self = g_object_new (derived, NULL);
  g_object_connect (self, "signal::note", G_CALLBACK (note), NULL, NULL);
  g_memory_input_stream_add_data (&self->parent, g_strdup ("abc"), 3, g_free);
  char text[4] = "";
  CHECK (G_INPUT_STREAM_GET_CLASS (self)->read_fn (G_INPUT_STREAM (self), text,
						   3, NULL, NULL)
	 == 3);
  G_TYPE_INSTANCE_GET_CLASS (self, derived, CountedClass)->note (self, 10);
  CHECK (notes == 12);
  CHECK (G_SEEKABLE_GET_IFACE (self)->tell (G_SEEKABLE (self)) == 3);

  GClosure *closure = g_cclosure_new (G_CALLBACK (note), NULL, NULL);
  ((void (*) (Counted *, int)) ((GCClosure *)closure)->callback) (self, 100);
  g_closure_set_marshal (closure, g_cclosure_marshal_VOID__INT);
  GValue values[2] = { G_VALUE_INIT, G_VALUE_INIT };
  g_value_init_from_instance (&values[0], self);
  g_type_value_table_peek (G_TYPE_INT)
      ->value_init (g_value_init (&values[1], G_TYPE_INT));
  g_value_set_int (&values[1], 1000);
  closure->marshal (closure, NULL, 2, values, NULL, NULL);
  CHECK (notes == 1112);
  g_closure_sink (closure);
  g_value_unset (&values[0]);
  g_object_unref (self);
}
