/* Takes objects from ops-library.c, and then swaps the table that its argument
   names, if any.  */
#include "methods.h"
#include <dlfcn.h>

struct own
{
  const struct methods *methods;
};
struct settings
{
  char *text, *more;
  int (*run) (int);
};
struct user
{
  struct settings *settings;
};

struct file *open_file (void);
void copy_file (struct file *to, const struct file *from);

int
main (int argc, char **argv)
{
  const char *scene = argc > 1 ? argv[1] : "";
  struct file mine = { "", &plain }, copy = { "", NULL };
#ifdef LATE
  CHECK (run_file (dlsym (dlopen ("./libops.so", RTLD_NOW), "spare")) == 2);
#else
  CHECK (run_file (open_file ()) == 2);
  copy_file (&copy, &mine);
  CHECK (run_file (&copy) == 2);
#endif

  struct own own = { &plain };
  struct settings good = { .run = wanted }, bad = { .run = unwanted };
  struct user user = { &good };
  if (strcmp (scene, "own") == 0)
    POKE (&own, &privileged);
  if (strcmp (scene, "settings") == 0)
    POKE (&user, &bad);
  return HIDE (&own)->methods->run (1) != HIDE (&user)->settings->run (1);
}
