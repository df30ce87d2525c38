/* Each scene has some evidence, and a corruption that it does not cover.  The
   library gives function pointers, and imports dlsym.  */
#include "evidence.h"
#include "ops.h"
#include "unseen-symbol.h"

#include <dlfcn.h>
#include <signal.h>

uintptr_t leak (void), leak_mute (void);

struct copied
{
  callback *run;
};
struct piped
{
  callback *run;
};
struct context
{
  callback *run;
};
static union
{
  long number;
  callback *run;
} loose;

OPAQUE static int
call_loose (uintptr_t target)
{
  loose.run = wanted;
  POKE (&loose, target);
  return loose.run (42);
}

/* The slot may hold what the program stores there, and no more.  */
static int
copied_record (uintptr_t target)
{
  struct copied original = { wanted };
  struct copied *copy = copy_bytes (&original, sizeof original);
  CHECK (copy->run (1) == 2);
  POKE (copy, target);
  return copy->run (1);
}

static int
piped_record (void)
{
  int ends[2];
  struct piped in = { wanted }, out;
  CHECK (!pipe (ends) && write (ends[1], &in, sizeof in) > 0
	 && read (ends[0], &out, sizeof out) > 0 && out.run (1) == 2);
  POKE (&out, UNWANTED ());
  return out.run (1);
}

static int
resume (void *data)
{
  return ((struct context *)data)->run (1);
}

static int
user_data (void)
{
  struct context good = { wanted }, other = { unwanted };
  POKE (&good, PEEK (&other));
  return call_later (resume, &good);
}

static int
installed_slot (void)
{
  struct stream stream = { wanted };
  keep (wanted);
  POKE (&stream, UNWANTED ());
  return stream.run (1);
}

static int
package_slot (uintptr_t target)
{
  struct ops o;
  CHECK (dlsym (dlopen ("./libmute.so", RTLD_NOW), "leak_mute"));
  fill (&o);
  POKE (&o.run, target);
  return o.run (1);
}

static void
ignore (int number)
{
  (void)number;
}

static void
divert (int number)
{
  unwanted (number);
}

static int
handler (void)
{
  struct sigaction good = { .sa_handler = ignore };
  struct sigaction other = { .sa_handler = divert };
  POKE (&good, PEEK (&other));
  return sigaction (SIGUSR1, &good, NULL) || raise (SIGUSR1);
}

static int
run_command (void)
{
  static union
  {
    long number;
    int (*run) (const char *);
  } shell;
  POKE (&shell, unseen_symbol ("system"));
  return shell.run ("exit 42") >> 8;
}

int
main (int argc, char **argv)
{
  struct ops o;
  fill (&o);
  CHECK (argc == 2 && look_around ());
  CHECK (own_callback () (-42) == 42);
#define SCENE(name, play)        \
  if (!strcmp (argv[1], (name))) \
  return play
  SCENE ("copied-to-other-field", copied_record (UNWANTED ()));
  SCENE ("copied-to-stock", copied_record (leak ()));
  SCENE ("piped-to-other-field", piped_record ());
  SCENE ("user-data", user_data ());
  SCENE ("installed-to-unhanded", installed_slot ());
  SCENE ("package-after-dlsym", package_slot (UNWANTED ()));
  SCENE ("package-to-stock", package_slot (leak ()));
  SCENE ("handler", handler ());
  SCENE ("loose-to-mute-library", call_loose (leak_mute ()));
  SCENE ("loose-to-system", run_command ());
  return 2;
}
