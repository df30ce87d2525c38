// A pointer to a virtual method is a small number, and arrives in a union.
#include "case.h"
#include <variant>
struct Base
{
  virtual int
  run () const
  {
    return 1;
  }
};
using Method = int (Base::*) () const;
using Either = std::variant<long, Method>;
OPAQUE static Either
make ()
{
  return &Base::run;
}
OPAQUE static int
call (const Either &either)
{
  return (Base ().*std::get<Method> (either)) ();
}
int
main ()
{
  Either first = make (), second;
  second = *HIDE (&first);
  CHECK (call (first) == 1 && call (second) == 1);
}
