// A method pointer that has lost its tag is still compared and copied as it
// is.
#include "case.h"
struct Shape
{
  virtual int
  sides ()
  {
    return 3;
  }
  int
  corners ()
  {
    return 3;
  }
};
using Method = int (Shape::*) ();
struct Binding
{
  Method method;
};
OPAQUE static bool
same (Method a, Method b)
{
  return a == b;
}
OPAQUE static Binding
copy_of (const Binding &binding)
{
  return binding;
}
int
main ()
{
  for (Method method : (Method[]){ &Shape::sides, &Shape::corners })
    {
      Binding *binding = new Binding ();
      POKE (binding, PEEK (&method));
      CHECK (binding->method == method && same (binding->method, method));
      Binding copy = copy_of (*binding);
      CHECK (PEEK (&copy) == PEEK (&method));
      copy = *binding;
      CHECK (PEEK (&copy) == PEEK (&method));
      delete binding;
    }
}
