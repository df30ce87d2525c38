/* A function of each kind of protection, for breakpoints.  */
#include <stdio.h>
static int
leaf (int n)
{
  return 2 * n;
}
static int
sometimes_calls (int n)
{
  if (n < 0)
    puts ("negative");
  return 2 * n;
}
static int
realigns (int n)
{
  _Alignas (64) char text[n];
  return snprintf (text, sizeof text, "%d", n);
}
int
main (void)
{
  return leaf (21) + sometimes_calls (21) + realigns (21) != 86;
}
