#include <stdint.h>
uintptr_t
number_of (void (*callback) (void))
{
  return (uintptr_t)callback;
}
