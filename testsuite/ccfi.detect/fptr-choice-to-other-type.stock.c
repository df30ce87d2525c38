#include <stdlib.h>
int (*stock_callback (void)) (int)
{
  return abs;
}
