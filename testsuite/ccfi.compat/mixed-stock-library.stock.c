#include "library.h"
static int
seven (int n)
{
  return 7 * n;
}
void
stock_fill (struct stream *s)
{
  s->run = seven;
}
void
stock_set (struct stream *s, int (*run) (int))
{
  s->run = run;
}
const struct stream *
stock_table (void)
{
  static const struct stream s = { 0, seven };
  return &s;
}
int
stock_call (struct stream *s)
{
  __asm__ volatile ("pcmpeqd %%xmm8, %%xmm8; pcmpeqd %%xmm15, %%xmm15"
		    :
		    :
		    : "xmm8", "xmm15");
  return s->run (1);
}
