#include "entry.h"
int
library_call (struct entry *e, int n)
{
  return e->run (n) + !getpid ();
}
struct entry
library_default (void)
{
  return ENTRY (0);
}
