/* A record with a callback, for the cases that move such records about.  */
#ifndef ENTRY_H
#define ENTRY_H
#include "case.h"
struct entry
{
  int key;
  int (*run) (int);
};
OPAQUE static int
twice (int n)
{
  return 2 * n;
}
OPAQUE static int
thrice (int n)
{
  return 3 * n;
}
#define ENTRY(k) ((struct entry){ (k), (k) & 1 ? thrice : twice })
#define CHECK_ENTRY(e) CHECK ((e).run (1) == ((e).key & 1 ? 3 : 2))
#endif
