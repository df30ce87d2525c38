// Likewise for a local object and a local std::function.
/* { dg-options "-O2 -fdump-tree-optimized" } */
#include <functional>
namespace
{
struct Base
{
  virtual int
  run (int n)
  {
    return n;
  }
};
struct Derived : Base
{
  int
  run (int n) override
  {
    return n + 1;
  }
};
int
apply (Base &object, int n)
{
  return object.run (n);
}
}
int
object (int n)
{
  Derived d;
  return apply (d, n);
}
int
function (int n)
{
  std::function<int (int)> f = [] (int x) { return x + 1; };
  return f (n);
}
/* { dg-final { scan-dump optimized {__ccfi_(load|callable)} 0 } } */
