#include "secrets.h"

inline int shared SECRET = 3;

GATE int
read_shared ()
{
  return shared;
}
