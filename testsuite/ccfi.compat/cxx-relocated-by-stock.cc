// A stock library clones a polymorphic prototype by memcpy, as newer Protocol
// Buffers do.
#include "case.h"
struct Message
{
  virtual int
  size ()
  {
    return 42;
  }
};
void *clone_bytes (const void *, size_t);
int
main ()
{
  Message prototype;
  CHECK (((Message *)clone_bytes (&prototype, sizeof prototype))->size ()
	 == 42);
}
