// A destroying operator delete sees a whole object, also when a destructor
// makes and deletes that.
// { dg-options "-std=c++20" }
#include "case.h"
#include <new>
static int seen, destroyed;
struct part
{
  virtual int
  number ()
  {
    return 1;
  }
  __attribute__ ((noinline)) virtual ~part ()
  {
    destroyed++;
  }
  OPAQUE void
  operator delete (part *doomed, std::destroying_delete_t)
  {
    seen = doomed->number ();
    doomed->~part ();
    ::operator delete (doomed);
  }
};
struct whole
{
  OPAQUE ~whole ()
  {
    delete new (std::nothrow) part;
  }
};
int
main ()
{
  {
    whole temporary;
  }
  CHECK (seen == 1 && destroyed == 1);
}
