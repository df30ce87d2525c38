/* Looks for secrets in all that a busy process can read of itself.

     PROGRAM use     runs each operation once, for ccfi-secrets
     PROGRAM scan    prints each value that it finds, or "none"

   A thread of the child sends its pages to the parent, which alone knows what
   to look for.  The including file defines the three functions below.  */
#ifndef SCAN_H
#define SCAN_H
#include "needles.h"

#include <ccfi.h>
#include <sys/wait.h>

enum
{
  SEED_SIZE = 32
};

/* Read the seed from FILE, to secret memory.  */
static void take_seed (int file);
static void operate (void);
/* Call look_for with all that comes from SEED.  */
static void derive (const unsigned char *seed);

static void
be_scanned (int seed, int pages)
{
  take_seed (seed);
  operate ();
  start_sending (&pages);
  for (;;)
    operate ();
}

int
main (int argc, char **argv)
{
  int seed[2], pages[2], status;
  CHECK (argc == 2 && pipe (seed) == 0 && pipe (pages) == 0);
  if (fork () == 0)
    {
      if (strcmp (argv[1], "scan") == 0)
	be_scanned (seed[0], pages[1]);
      take_seed (seed[0]);
      operate ();
      return 0;
    }
  close (pages[1]);
  unsigned char bytes[SEED_SIZE];
  unsigned state = 22;
  for (int i = 0; i < SEED_SIZE; i++)
    bytes[i] = 1 + rand_r (&state) % 255;
  CHECK (write (seed[1], bytes, sizeof bytes) == sizeof bytes);
  if (strcmp (argv[1], "scan") == 0)
    {
      derive (bytes);
      search (fdopen (pages[0], "r"));
    }
  CHECK (wait (&status) > 0 && status == 0);
  return 0;
}
#endif
