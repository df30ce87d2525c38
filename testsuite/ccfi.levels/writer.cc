// Stores the pointers that victims.cc uses.
#include "victims.h"

namespace
{

int
successor (int n)
{
  return n + 1;
}

struct square : shape
{
};

} // namespace

int
shape::run (int n)
{
  return n + 1;
}

OPAQUE void
fill_task (task *to)
{
  to->run = successor;
}

OPAQUE void
copy_task (task *to, const task *from)
{
  memcpy (HIDE ((char *)to), from, sizeof *to);
}

OPAQUE shape *
make_square ()
{
  return new square;
}
