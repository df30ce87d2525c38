/* A module's API is filled in through a void *, as Redis does.  */
#include "entry.h"
static void *registry = (void *)thrice;
OPAQUE static int
get_api (const char *name, void *out)
{
  *(void **)out = *HIDE (&registry);
  return !name;
}
static int (*look_up) (const char *, void *) = get_api;
static int (*api_run) (int);
int
main (void)
{
  return look_up ("run", (void **)&api_run) || api_run (1) != 3;
}
