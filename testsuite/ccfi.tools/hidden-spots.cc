/* The checks are in three functions whose symbols do not show them.  */
#include "case.h"
#include <ctime>

static int
add_one (int n)
{
  return n + 1;
}

int (*hook) (int) = add_one;

static inline int
inlined (int n)
{
  return hook (hook (hook (hook (n))));
}

#ifdef WITH_NAMESAKE
int
inlined (void (*fill) (char *))
{
  char text[8];
  fill (text);
  return *text;
}
#endif

struct guard
{
  int n;
  OPAQUE ~guard ();
};

guard::~guard ()
{
  n = hook (hook (hook (n)));
}

extern "C" OPAQUE int
real (int n)
{
  return hook (hook (hook (n))) + 1;
}

extern "C" int second_name (int) __attribute__ ((alias ("real")));

int
main ()
{
  while (clock () < CLOCKS_PER_SEC / 8)
    for (int i = 0; i < 50000; i++)
      guard each{ second_name (inlined (i)) };
}
