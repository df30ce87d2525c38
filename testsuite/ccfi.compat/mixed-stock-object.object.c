#include "entry.h"
int four_times (int n);
void
stock_fill (struct entry *e, int which)
{
  e->run = which ? four_times : thrice;
}
