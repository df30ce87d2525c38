#include "library-variant.h"
#include <cstring>
int
keep_move_and_use (const Operations &operations, void (*make) (void *))
{
  static long first, second, third;
  make (&first);
  operations.copy (&second, &first);
  std::memcpy (&third, &second, sizeof third);
  return operations.use (&third);
}
