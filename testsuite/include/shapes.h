// Two classes with one base, so that a check on the hierarchy alone cannot
// tell them apart.
#ifndef SHAPES_H
#define SHAPES_H
#include "case.h"
struct Base
{
  virtual int run () = 0;
  virtual ~Base ()
  {
  }
};
struct Wanted : Base
{
  int
  run () override
  {
    return 0;
  }
};
struct Unwanted : Base
{
  int
  run () override
  {
    DIVERTED ();
    return 1;
  }
};
OPAQUE static Base *
make (bool wanted)
{
  return wanted ? (Base *)new Wanted : new Unwanted;
}
OPAQUE static int
use (Base *object)
{
  return HIDE (object)->run ();
}
#endif
