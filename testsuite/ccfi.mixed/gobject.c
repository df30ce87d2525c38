/* GLib copies class structures, fills in virtual functions, and calls signal
   handlers and destroy notifiers under types of its own.  */
#include "strict.h"
#include <glib-object.h>

G_DECLARE_DERIVABLE_TYPE (TestBell, test_bell, TEST, BELL, GObject)
struct _TestBellClass
{
  GObjectClass parent;
  int (*pitch) (TestBell *);
  void (*rung) (TestBell *, int);
};
G_DEFINE_TYPE (TestBell, test_bell, G_TYPE_OBJECT)
G_DECLARE_FINAL_TYPE (TestChime, test_chime, TEST, CHIME, TestBell)
struct _TestChime
{
  TestBell parent;
};
G_DEFINE_TYPE (TestChime, test_chime, test_bell_get_type ())

static int heard, destroyed;
static int
pitch (TestBell *bell)
{
  return bell ? 440 : 0;
}
static void
rung (TestBell *bell, int times)
{
  heard += bell ? times : 0;
}
static void
listen_to (TestBell *bell, int times, const char *note)
{
  rung (bell, times * (*note == 'a'));
}
static void
forget (char *note)
{
  destroyed++;
  g_free (note);
}
static void
finalize (GObject *object)
{
  destroyed++;
  G_OBJECT_CLASS (test_bell_parent_class)->finalize (object);
}
static void
test_bell_init (TestBell *bell)
{
  (void)bell;
}
static void
test_chime_init (TestChime *chime)
{
  (void)chime;
}
static void
test_chime_class_init (TestChimeClass *class)
{
  (void)class;
}
static void
test_bell_class_init (TestBellClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
  class->pitch = pitch;
  class->rung = rung;
  g_signal_new ("rung", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST,
		G_STRUCT_OFFSET (TestBellClass, rung), NULL, NULL, NULL,
		G_TYPE_NONE, 1, G_TYPE_INT);
}
static gboolean
quit (void *loop)
{
  g_main_loop_quit (loop);
  return G_SOURCE_REMOVE;
}

int
main (int argc, char **argv)
{
  (void)argv;
  TestBell *bell = g_object_new (test_chime_get_type (), NULL);
  /* Inherited: GLib has copied the parent's class, which is our own type.  */
  CHECK (TEST_BELL_GET_CLASS (bell)->pitch (bell) == 440);
  g_signal_connect_data (bell, "rung", G_CALLBACK (listen_to), g_strdup ("a"),
			 (GClosureNotify)G_CALLBACK (forget), 0);
  g_object_set_data_full (G_OBJECT (bell), "note", g_strdup ("b"),
			  (GDestroyNotify)forget);
  g_signal_emit_by_name (bell, "rung", 2);
  g_object_unref (bell);
  CHECK (heard == 4 && destroyed == 3);
  GMainLoop *loop = g_main_loop_new (NULL, FALSE);
  g_idle_add_full (G_PRIORITY_DEFAULT, quit, loop, NULL);
  g_main_loop_run (loop);
  return use_own_type (argc);
}
