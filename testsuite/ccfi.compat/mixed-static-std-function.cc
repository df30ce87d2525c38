// A static program does not show that its stock code is in C++.
/* { dg-options "-static" } */
#include "case.h"
#include <functional>
std::function<int (int)> make_function ();
int
main ()
{
  CHECK (make_function () (1) == 2);
}
