/* libstdc++ lets a null "this" through dynamic_cast, since programs do this.
 */
#include "case.h"
struct Base
{
  virtual ~Base () = default;
  OPAQUE void *as_derived ();
};
struct Derived : Base
{
};
void *
Base::as_derived ()
{
  return dynamic_cast<Derived *> (this);
}
int
main ()
{
  CHECK (!HIDE (static_cast<Base *> (nullptr))->as_derived ());
}
