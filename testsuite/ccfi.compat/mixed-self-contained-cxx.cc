// A library with its own copy of the C++ library imports nothing from C++.
/* { dg-options "-static-libstdc++" } */
#include "case.h"
#include <functional>
std::function<int (int)> make_function ();
int
main ()
{
  CHECK (make_function () (1) == 2);
}
