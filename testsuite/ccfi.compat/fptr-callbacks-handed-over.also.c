#include "entry.h"
typedef int (*callback) (int);
struct large
{
  long words[40];
};
int main (void);

struct large
mixed (double x, callback a, struct entry e, long n, callback b,
       struct large l, callback c)
{
  CHECK (x == 0.5 && n == (long)main + 1);
  l.words[39] += a (1) + e.run (1) + b (1) + c (1);
  return l;
}
long
several (callback a, callback b, callback c, long n)
{
  return n % 2 * (100 * a (1) + 10 * b (1) + c (1));
}
