/* Two callbacks of one type, so that a check on types alone cannot tell them
 * apart.  */
#ifndef OPS_H
#define OPS_H
#include "case.h"
struct ops
{
  char name[16];
  int (*run) (int);
};
OPAQUE static int
wanted (int n)
{
  return n + 1;
}
OPAQUE static int
unwanted (int n)
{
  DIVERTED ();
  return n;
}
static struct ops decoy;
OPAQUE static void
fill (struct ops *o)
{
  decoy.run = unwanted;
  o->run = wanted;
}
#define UNWANTED() PEEK (&decoy.run)
#endif
