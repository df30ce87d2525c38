/* Two ordinary C tables, which the compiler lays side by side.  */
#include <stdlib.h>
struct counter;
struct table
{
  int (*add) (counter *, int);
  int (*release) (counter *);
};
struct counter
{
  const table *lpVtbl;
  int sum;
};
static int
add (counter *c, int n)
{
  return c->sum += n;
}
static int
subtract (counter *c, int n)
{
  return c->sum -= n;
}
static int
release (counter *c)
{
  free (c);
  return 0;
}
static const table tables[] = { { subtract, release }, { add, release } };
extern "C" void *
make_counter ()
{
  counter *c = (counter *)calloc (1, sizeof *c);
  c->lpVtbl = &tables[1];
  return c;
}
