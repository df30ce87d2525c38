// A stock C library makes no C++ object, so classes from system headers stay
// bound beside it.
/* { dg-violation "corrupt vtable pointer" } */
#include "case.h"
#include <memory>
extern "C" int stock_nothing (void);
struct Wanted
{
  ~Wanted ()
  {
  }
};
struct Unwanted
{
  ~Unwanted ()
  {
    DIVERTED ();
  }
};
int
main ()
{
  auto *b = new auto(std::make_shared<Unwanted> ());
  auto a = std::make_shared<Wanted> ();
  POKE (PEEK ((char *)&a + 8), PEEK (PEEK ((char *)b + 8)));
  return stock_nothing ();
}
