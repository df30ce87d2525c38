// The invoker inside a std::function is replaced by another's.
/* { dg-violation "corrupt function pointer" } */
#include "case.h"
#include <functional>
std::function<int ()> wanted, decoy;
OPAQUE static void
fill ()
{
  wanted = [] { return 0; };
  decoy = [] {
    DIVERTED ();
    return 1;
  };
}
int
main ()
{
  fill ();
  POKE ((char *)&wanted + 24, PEEK ((char *)&decoy + 24));
  return wanted ();
}
