/* GCC fills a large local table from a constant, which it may write out under
   a second label.  */
#include "case.h"

struct entry
{
  const char *name;
  int (*run) (int);
};

int
next (int n)
{
  return n + 1;
}

OPAQUE static int
run_all (const struct entry *entry)
{
  int n = 0;
  for (; entry->name; entry++)
    n = entry->run (n);
  return n;
}

#define FOUR(name)                                            \
  { name "0", next }, { name "1", next }, { name "2", next }, \
  {                                                           \
    name "3", next                                            \
  }

int
main (void)
{
  const struct entry table[] = { FOUR ("a"), FOUR ("b"), FOUR ("c"),
				 FOUR ("d"), FOUR ("e"), { 0, 0 } };
  CHECK (run_all (table) == 20);
}
