/* Finalisers and hooks, and records in memory that is collected and reused.
   Needs: bdw-gc */
#include "common.h"
#include <gc/gc_mark.h>

struct entry
{
  int key;
  int (*run) (int);
};

static int finalised, collections;

static void
finalise (struct entry *entry, UNUSED void *data)
{
  CHECK (entry->run (-entry->key) == entry->key);
  finalised++;
}

static void
count (void)
{
  collections++;
}

OPAQUE static struct entry *
make (int key)
{
  struct entry *entry = GC_NEW (struct entry);
  CHECK (entry->run == NULL);
  *entry = (struct entry){ key, abs };
  GC_REGISTER_FINALIZER (entry, (GC_finalization_proc)finalise, NULL, NULL,
			 NULL);
  return entry;
}

int
main (void)
{
  GC_INIT ();
  CHECK (GC_get_oom_fn () (1) == NULL);
  GC_set_start_callback (count);
  GC_get_start_callback () ();
  CHECK (collections == 1);

  struct entry *entries = make (0);
  struct
  {
    GC_finalization_proc run;
    void *data;
  } old;
  GC_REGISTER_FINALIZER (entries, NULL, NULL, &old.run, &old.data);
  old.run (entries, old.data);
  CHECK (finalised == 1);

  for (int i = 1; i < 200; i++)
    {
      entries = GC_REALLOC (entries, (i + 1) * sizeof *entries);
      entries[i] = *make (i);
      if (i % 50 == 0)
	GC_gcollect ();
    }
  GC_invoke_finalizers ();
  CHECK (finalised > 1 && collections > 1);
  for (int i = 0; i < 200; i++)
    CHECK (entries[i].run (-i) == i);
}
