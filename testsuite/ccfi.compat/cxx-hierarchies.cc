// Virtual bases, calls during construction, RTTI, reuse of storage, objects
// with static vptrs.
/* { dg-options "-std=c++20" } */
#include "case.h"
#include <new>
#include <typeinfo>
struct Top
{
  virtual int
  id () const
  {
    return 1;
  }
  virtual constexpr ~Top ()
  {
  }
};
OPAQUE static int
id (const Top *t)
{
  return HIDE (t)->id ();
}
struct Left : virtual Top
{
  Left ()
  {
    CHECK (::id (this) == 2);
  }
  ~Left ()
  {
    CHECK (::id (this) == 2);
  }
  int
  id () const override
  {
    return 2;
  }
};
struct Right : virtual Top
{
  long pad = 0;
  virtual int
  side ()
  {
    return 7;
  }
};
struct Bottom : Left, Right
{
  int
  id () const override
  {
    return 4;
  }
};
struct Plain : Top
{
  /* GCC 12 fails to define a defaulted one in time.  */
  constexpr ~Plain () override
  {
  }
  int
  id () const override
  {
    return 5;
  }
};
constinit Plain global, table[3];
constexpr Plain fixed;
thread_local constinit Plain local;
OPAQUE static Plain
copy (Plain p)
{
  return p;
}
int
main ()
{
  Top *t = HIDE (new Bottom);
  CHECK (id (t) == 4 && dynamic_cast<Right *> (t)->side () == 7
	 && typeid (*t) == typeid (Bottom));
  delete t;
  CHECK (id (&global) + id (&table[2]) + id (&fixed) + id (&local) == 20);
  Plain p = copy (global), row[4] = {};
  CHECK (id (&p) == 5 && id (&row[3]) == 5);
  alignas (Bottom) char storage[sizeof (Bottom)];
  t = new (storage) Plain;
  t->~Top ();
  CHECK (id (new (storage) Bottom) == 4);
  try
    {
      throw Bottom ();
    }
  catch (const Top &caught)
    {
      CHECK (id (&caught) == 4);
    }
}
