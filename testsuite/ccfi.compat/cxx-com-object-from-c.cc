// A COM-style plug-in written C-style, with a constant table of functions,
// used through the C++ view of its interface.
#include "case.h"
struct ICounter
{
  virtual int add (int) = 0;
  virtual int release () = 0;
};
extern "C" void *make_counter ();
int
main ()
{
  ICounter *c = static_cast<ICounter *> (make_counter ());
  CHECK (c->add (42) == 42);
  CHECK (c->release () == 0);
}
