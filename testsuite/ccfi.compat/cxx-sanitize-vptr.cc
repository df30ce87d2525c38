// -fsanitize=vptr reads vtable pointers between the destructors of bases.
// Only for abi=sysv: the sanitizer's library is stock code.
/* { dg-options "-fsanitize=undefined -fno-sanitize-recover" } */
#include "case.h"
struct Top
{
  virtual ~Top () = default;
};
struct Left : virtual Top
{
};
struct Right : virtual Top
{
};
struct Bottom : Left, Right
{
};
int
main ()
{
  delete HIDE (static_cast<Top *> (new Bottom));
  Bottom local;
  return dynamic_cast<Right *> (HIDE (static_cast<Left *> (&local)))
	 == nullptr;
}
