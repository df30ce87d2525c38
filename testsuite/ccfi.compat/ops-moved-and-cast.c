/* What programs do with pointers to tables.  Only GCC can parse this.  */
/* { dg-options "-fplugin-arg-ccfi-protect=return,fptr,vptr,ops" } */
#include "methods.h"
#include <pthread.h>
struct header
{
  char name[8];
  void *methods;
};
static struct file files[3] = { { "b", &plain }, { "a", &plain } };
static struct header untyped = { "", (void *)&plain };
static __thread struct file own = { "", &plain };
static const struct methods *fallback = &plain;
static int
by_name (const void *a, const void *b)
{
  return strcmp (a, b);
}
OPAQUE static void
look_up (void **result, void *table)
{
  *result = table;
}
OPAQUE static void
choose (const struct methods **result)
{
  *result = fallback;
}
OPAQUE static struct file
relay (struct file file)
{
  return file;
}
OPAQUE static void
copy (struct file *to, const struct file *from)
{
  to->methods = from->methods;
}
static void *
in_thread (void *unused)
{
  CHECK (own.methods->run (1) == 2 && run_file (&own) == 2);
  return unused;
}
/* This one is no table, but it starts with one.  */
static struct derived_methods
{
  struct methods base;
  char *owner;
} derived = { { 1, "derived", wanted } };
struct derived_file
{
  char name[8];
  struct derived_methods *methods;
};
static const struct methods *current = &plain;
static void *
keep_replacing (void *unused)
{
  for (int i = 0; i < 100000; i++)
    *HIDE (&current) = i % 2 ? &plain : &derived.base;
  return unused;
}
static void
race (void)
{
  pthread_t thread;
  struct file file;
  CHECK (!pthread_create (&thread, 0, keep_replacing, 0));
  for (int i = 0; i < 100000; i++)
    {
      HIDE (&file)->methods = current;
      CHECK (run_file (&file) == 2);
    }
  CHECK (!pthread_join (thread, 0));
}
static void
copies (void)
{
  struct file *many = malloc (sizeof files);
  memcpy (many, files, sizeof files);
  many = realloc (many, 1 << 20);
  qsort (many, 2, sizeof *many, by_name);
  many[2] = relay (many[0]);
  copy (&many[3], &many[2]);
  for (int i = 0; i < 4; i++)
    CHECK (run_file (&many[i]) == 2);
}
int
main (void)
{
  CHECK (run_file (&files[1]) == 2 && !HIDE (&files[2])->methods);
  CHECK (run_file ((struct file *)HIDE (&untyped)) == 2);

  struct file *file = calloc (8, sizeof *file);
  void *table = HIDE ((char *)&plain);
  look_up ((void **)&file[0].methods, table);
  choose (&file[1].methods);
  *(void **)&file[2].methods = table;
  memcpy (&file[3].methods, &table, sizeof table);
  __atomic_store_n (&file[4].methods, &plain, __ATOMIC_RELEASE);
  ((struct header *)HIDE (&file[5]))->methods = (void *)&plain;
  for (int i = 0; i < 6; i++)
    CHECK (run_file (&file[i]) == 2);

  /* Leftovers are copied, and never used.  */
  POKE (&file[6].methods, &privileged);
  copy (&file[7], &file[6]);
  const struct methods *held = file[6].methods;
  file[6].methods = file[7].methods;
  file[7].methods = held;
  struct file leftover = relay (file[7]);
  CHECK (PEEK (&leftover.methods) == (uintptr_t)&privileged);

  /* A table that is made at run time.  */
  struct methods *made = malloc (sizeof *made);
  *made = plain;
  file->methods = made;
  CHECK (run_file (file) == 2);

  pthread_t thread;
  CHECK (!pthread_create (&thread, 0, in_thread, 0)
	 && !pthread_join (thread, 0));
  copies ();
  race ();

  struct derived_file special = { "", HIDE (&derived) };
  CHECK (run_file ((struct file *)HIDE (&special)) == 2);
}
