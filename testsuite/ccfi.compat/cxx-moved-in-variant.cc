// A stock library has a polymorphic object built in its own storage, and then
// moves the bytes.
#include "case.h"
#include "library-variant.h"
struct Group
{
  virtual int
  size ()
  {
    return 42;
  }
};
int
main ()
{
  CHECK (keep_move_and_use (operations_of<Group> (),
			    [] (void *place) { new (place) Group; })
	 == 42);
}
