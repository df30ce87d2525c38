// A chain of constructors or destructors keeps only the marks that matter.
/* { dg-options "-O2 -fdump-tree-optimized" } */
#include <stdlib.h>
struct Base
{
  Base (int n) : size (n)
  {
    if (n < 0)
      sign = -1;
  }
  ~Base ()
  {
    if (size)
      free (text);
  }
  virtual void run ();
  int size, sign;
  char *text;
};
struct Derived : Base
{
  using Base::Base;
  void run () override;
};
Base *
make (int n)
{
  return new Derived (n);
}
void
destroy (Derived *object)
{
  object->Derived::~Derived ();
}

struct Remote
{
  ~Remote ();
  virtual void run ();
};
struct Local : Remote
{
  void run () override;
};
void
destroy (Local *object)
{
  object->Local::~Local ();
}
/* { dg-final { scan-dump optimized {__ccfi_store} 1 } } */
/* { dg-final { scan-dump optimized {__ccfi_drop } 2 } } */
/* { dg-final { scan-dump optimized {_ZTV5Local} 0 } } */
