// C++ beside a C library that gives function pointers, and beside assembly.
#include "evidence.h"
#include "shapes.h"

#include <functional>

extern "C" int leaf (int);

OPAQUE static int
call (const std::function<int ()> &function)
{
  return function ();
}

int
main (int argc, char **argv)
{
  CHECK (argc == 2 && own_callback () (-1) == leaf (1));
  if (!strcmp (argv[1], "std-function"))
    {
      const size_t invoker = 3 * sizeof (void *);
      std::function<int ()> good = [] { return 0; };
      std::function<int ()> other = [] {
	DIVERTED ();
	return 1;
      };
      POKE (reinterpret_cast<char *> (&good) + invoker,
	    PEEK (reinterpret_cast<char *> (&other) + invoker));
      return call (good);
    }
  Base *good = make (true);
  POKE (good, PEEK (make (false)));
  return use (good);
}
