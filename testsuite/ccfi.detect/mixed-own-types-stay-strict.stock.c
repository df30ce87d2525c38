#include "library.h"
void
stock_fill (struct stream *s)
{
  s->run = 0;
}
