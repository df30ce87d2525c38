#include "case.h"
OPAQUE static int
wanted (void)
{
  return 0;
}
OPAQUE static int
unwanted (void)
{
  DIVERTED ();
  return 1;
}
static struct
{
  int (*run) (void), (*decoy) (void);
} state = { wanted, unwanted };
int
library_entry (void)
{
  POKE (&state.run, PEEK (&state.decoy));
  return state.run ();
}
