/* Modules that come and go, for late.exp.  The argument names a scene.  */
#include "ops.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

static union
{
  void *address;
  int (*run) (int);
} loose;

/* Call ADDRESS, of which the runtime may know nothing yet.  */
OPAQUE static int
call (const void *address)
{
  POKE (&loose, address);
  return loose.run (1);
}

/* What late-module.c exports.  */
struct exports
{
  const char *function;
  const char *stray_code;
};

/* As stock code or libc would, with no word to the runtime.  */
static void *
open_unseen (const char *path)
{
  void *handle = HIDE (dlopen) (path, RTLD_NOW);
  CHECK (handle);
  return handle;
}

static const struct exports *
exports_of (void *handle)
{
  return HIDE (dlsym) (handle, "exports");
}

static _Atomic int inside, done;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static int
wait_for_mutex (struct dl_phdr_info *info, size_t size, void *data)
{
  (void)info;
  (void)size;
  (void)data;
  inside = 1;
  pthread_mutex_lock (&mutex);
  return 1;
}

static void *
hold_loader_lock (void *unused)
{
  dl_iterate_phdr (wait_for_mutex, NULL);
  return unused;
}

/* Another thread keeps the loader's lock, here and in a child.  */
static void
locked (void)
{
  const struct exports *exports = exports_of (open_unseen ("./stock.so"));
  pthread_t thread;
  pthread_mutex_lock (&mutex);
  pthread_create (&thread, NULL, hold_loader_lock, NULL);
  while (!inside)
    sched_yield ();
  pid_t child = fork ();
  alarm (30);
  struct ops o;
  POKE (&o.run, exports->function);
  CHECK (o.run (1) == 2);
  int status = 0;
  _exit (child && (wait (&status) != child || status));
}

struct trace
{
  void *frames[2];
};

OPAQUE static void *
first_frame (struct trace trace)
{
  return HIDE (&trace)->frames[0];
}

static const char *_Atomic dangling;

static void *
pass_around (void *unused)
{
  static struct ops o;
  while (!done)
    {
      void *address = (void *)dangling;
      CHECK (first_frame ((struct trace){ { address } }) == address);
      HIDE (&o)->run = (int (*) (int))address;
    }
  return unused;
}

/* One thread copies and stores an address in a module that another reloads. */
static void
race (const char *path)
{
  pthread_t thread;
  pthread_create (&thread, NULL, pass_around, NULL);
  for (int i = 0; i < 500; i++)
    {
      void *handle = dlopen (path, RTLD_NOW);
      /* With no relocation for an address, the module is searched.  */
      dangling = exports_of (handle)->stray_code + i / 2 % 2;
      /* On a busy machine, only waking up interrupts the other thread.  */
      if (i % 2)
	usleep (100);
      dlclose (handle);
    }
  done = 1;
  pthread_join (thread, NULL);
}

/* Two modules of one shape take turns at one address.  */
static void
replaced (void)
{
  for (int i = 0; i < 4; i++)
    {
      void *handle = open_unseen (i % 2 ? "./stock.so" : "./other.so");
      CHECK (call (exports_of (handle)->function) == 2);
      dlclose (handle);
    }
}

/* Another thread may be closing a module that is none of dlopen's business.
   Here its unwind table is gone already.  */
static void
bystander (void)
{
  CHECK (dlopen ("./stock.so", RTLD_NOW));
  const struct link_map *map = open_unseen ("./other.so");
  struct dl_find_object found;
  _dl_find_object (map->l_ld, &found);
  CHECK (munmap ((void *)((uintptr_t)found.dlfo_eh_frame & -4096), 4096) == 0);
  _exit (!dlopen ("./stock.so", RTLD_NOW));
}

/* Change each word OLD in the heap, where the loader has its tables.  */
static void
forge (uintptr_t old, uintptr_t forged)
{
  FILE *maps = fopen ("/proc/self/maps", "r");
  char line[512];
  uintptr_t start = 0, stop = 0;
  while (fgets (line, sizeof line, maps))
    if (strstr (line, "[heap]"))
      sscanf (line, "%lx-%lx", &start, &stop);
  for (; start < stop; start += sizeof start)
    if (PEEK (start) == old)
      POKE (start, forged);
}

/* The loader forgets a module, whose code would then count as generated.  */
static void
hidden (void)
{
  struct link_map *map = dlopen ("./stock.so", RTLD_NOW);
  const char *stray_code = exports_of (map)->stray_code;
  struct dl_find_object found;
  _dl_find_object (map->l_ld, &found);
  forge ((uintptr_t)found.dlfo_map_end, (uintptr_t)found.dlfo_map_start + 1);
  CHECK (_dl_find_object ((void *)stray_code, &found) != 0);
  call (stray_code);
}

/* With a stock module in the process this would get only the loose check.  */
static void
corrupt_package_slot (void)
{
  struct ops o;
  fill (&o);
  POKE (&o.run, UNWANTED ());
  o.run (1);
}

/* A module of the base system gets another name.  */
static void
renamed (void)
{
  struct link_map *map = open_unseen ("libresolv.so.2");
  map->l_name = "libstock.so";
  corrupt_package_slot ();
}

/* A module's header is swapped for a writable one, of a stock module.  */
static void
forged (void)
{
  static struct __attribute__ ((aligned (4096)))
  {
    Elf64_Ehdr file;
    Elf64_Phdr segment;
  } *fake;
  struct link_map *map = open_unseen ("libresolv.so.2");
  fake = aligned_alloc (4096, sizeof *fake);
  fake->file = *(const Elf64_Ehdr *)map->l_addr;
  fake->file.e_phnum = 1;
  fake->segment = (Elf64_Phdr){ .p_type = PT_LOAD, .p_memsz = 4096 };
  map->l_name = "libstock.so";
  forge (map->l_addr, (uintptr_t)fake);
  corrupt_package_slot ();
}

int
main (int argc, char **argv)
{
  CHECK (argc > 1);
  const char *scene = argv[1];
  if (strcmp (scene, "locked") == 0)
    locked ();
  else if (strcmp (scene, "race") == 0)
    race (argv[2]);
  else if (strcmp (scene, "replaced") == 0)
    replaced ();
  else if (strcmp (scene, "bystander") == 0)
    bystander ();
  else if (strcmp (scene, "hidden") == 0)
    hidden ();
  else if (strcmp (scene, "renamed") == 0)
    renamed ();
  else if (strcmp (scene, "forged") == 0)
    forged ();
  else
    CHECK (dlopen (argv[2], RTLD_NOW));
}
