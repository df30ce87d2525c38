// A block that nothing else sees goes, with its marks.
/* { dg-options "-O2 -fdump-tree-optimized" } */
#include <stdlib.h>
namespace
{
struct Shape
{
  virtual ~Shape () = default;
  virtual int
  scaled (int n)
  {
    return n;
  }
};
struct Square : Shape
{
  int
  scaled (int n) override
  {
    return 4 * n;
  }
};
struct job
{
  int (*run) (int);
  int input;
};
int
twice (int n)
{
  return 2 * n;
}
}
int
object (int n)
{
  Shape *shape = new Square;
  n = shape->scaled (n);
  delete shape;
  return n;
}
int
record (int n)
{
  job *one = (job *)malloc (sizeof *one);
  one->run = twice;
  one->input = n;
  n = one->run (one->input);
  free (one);
  return n;
}
/* { dg-final { scan-dump optimized {operator new|malloc|__ccfi_store} 0 } } */
