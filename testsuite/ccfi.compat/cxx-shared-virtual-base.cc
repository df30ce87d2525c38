// A virtual base with no data shares its vtable pointer with a base that is
// destroyed before it.
#include "case.h"
struct interface
{
  virtual int
  get ()
  {
    return 1;
  }
  virtual ~interface () = default;
};
struct sharer : virtual interface
{
  OPAQUE ~sharer () override
  {
  }
};
struct observer
{
  interface *subject = nullptr;
  OPAQUE ~observer ()
  {
    CHECK (subject->get () == 1);
  }
};
struct whole : observer, sharer
{
};
int
main ()
{
  whole object;
  object.subject = &object;
}
