/* One slot is written under one type and read under another.  */
#include "entry.h"
#include <dlfcn.h>
typedef void (*generic) (void);
typedef long (*wide) (long, long);
static struct entry first, second, third;
static int (*bound) (const char *);
static int (*old_style) () = twice;
static struct
{
  int (*to_int) (const char *);
  long (*to_long) (const char *);
} api;
static const struct
{
  const char *name;
  void **slot;
} imports[] = { { "atoi", (void **)&bound } };
OPAQUE static void
set_generic (void *slot, generic f)
{
  *(generic *)slot = f;
}
OPAQUE static void
set_wide (wide *slot, wide f)
{
  *slot = f;
}
OPAQUE static void
look_up (void *out, const char *name)
{
  *(void **)out = dlsym (RTLD_DEFAULT, name);
}
OPAQUE static void
fill_table (void **table, const char *const *names)
{
  for (; *names; names++)
    memcpy (table++, &(void *){ dlsym (RTLD_DEFAULT, *names) }, sizeof *table);
}
OPAQUE static int
call_copy (const void *bytes)
{
  int (*f) (int);
  memcpy (&f, bytes, sizeof f);
  return f (1);
}
int
main (void)
{
  set_generic (&first.run, (generic)twice);
  set_wide ((wide *)&second.run, (wide)twice);
  *(wide *)&third.run = (wide)twice;
  CHECK_ENTRY (*HIDE (&first));
  CHECK_ENTRY (*HIDE (&second));
  CHECK_ENTRY (*HIDE (&third));
  CHECK ((*(int (**) (int))HIDE (&old_style)) (1) == 2);
  for (int round = 0; round < 2; round++)
    {
      *HIDE (imports)->slot = (void *)atoi;
      CHECK ((*HIDE (&bound)) ("4") == 4);
      *HIDE (&bound) = 0;
    }
  fill_table ((void **)&api, (const char *const[]){ "atoi", "atol", 0 });
  CHECK (api.to_int ("1") + api.to_long ("2") == 3);
  look_up (&api.to_int, "atol");
  CHECK (api.to_int ("5") == 5);
  CHECK (call_copy (&(void *){ (void *)thrice }) == 3);
}
