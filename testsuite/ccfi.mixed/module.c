/* A hardened module that is loaded late, with statics and a thread-local.  */
#include "entry.h"
#include "ops.h"
static struct state
{
  int (*run) (int);
} state = { wanted };
static _Thread_local struct entry local = { 1, thrice };
int
module_main (int corrupt)
{
  struct ops o;
  struct entry *e = malloc (sizeof *e);
  memcpy (e, HIDE (&local), sizeof *e);
  e = realloc (e, 1 << 20);
  CHECK_ENTRY (*e);
  free (e);
  fill (&o);
  if (corrupt)
    POKE (&state.run, UNWANTED ());
  return state.run (1) != 2;
}
