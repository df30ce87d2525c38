// Method pointers are converted, compared, passed, returned and kept in
// statics, unions and classes with tail padding.
#include "case.h"
#include <atomic>
#include <cctype>
#include <functional>
#include <map>
#include <tuple>
struct Pad
{
  long pad = 0;
  virtual ~Pad ()
  {
  }
};
struct Base
{
  int n = 1;
  int
  plain ()
  {
    return n;
  }
  virtual int
  dynamic ()
  {
    return 2;
  }
};
struct Derived : Pad, Base
{
  int
  dynamic () override
  {
    return 3;
  }
};
using Method = int (Derived::*) ();
struct Padded
{
  Padded ()
  {
  }
  Method method = &Base::plain;
  int (*hook) (int) = abs;
  char flag = 0;
};
static const struct
{
  const char *name;
  Method method;
} table[]
    = { { "a", &Base::plain }, { "b", &Derived::dynamic }, { "c", nullptr } };
thread_local Method per_thread = &Derived::dynamic;
OPAQUE static Method
widen (int (Base::*method) ())
{
  return method;
}
OPAQUE static int
call (Derived &d, Method method)
{
  return method ? (d.*method) () : 0;
}
OPAQUE static void
assign (Padded &to, const Padded &from)
{
  to = from;
}
int
main ()
{
  Derived d;
  CHECK (call (d, widen (&Base::plain)) == 1
	 && call (d, widen (&Base::dynamic)) == 3);
  CHECK (call (d, widen (nullptr)) == 0
	 && widen (&Base::plain) == HIDE (table)[0].method);
  CHECK (call (d, HIDE (table)[1].method) == 3 && !HIDE (table)[2].method
	 && call (d, per_thread) == 3);
  CHECK ((d.*static_cast<int (Base::*) ()> (HIDE (table)[0].method)) () == 1);
  Padded a, b;
  a.method = &Derived::dynamic;
  a.hook = toupper;
  assign (b, a);
  CHECK (call (d, b.method) == 3 && b.hook ('a') == 'A');
  union
  {
    Method method;
    char bytes[16];
  } first, second;
  first.method = &Base::plain;
  second = *HIDE (&first);
  CHECK (call (d, second.method) == 1);
  std::map<int, std::tuple<Method, std::function<int (Derived &)>>> all;
  for (int i = 0; i < 2; i++)
    all[i] = { table[i].method, table[i].method };
  auto copy = all;
  CHECK (call (d, std::get<0> (copy[1])) == 3
	 && std::get<1> (copy[0]) (d) == 1);
  struct Box
  {
    int (*hook) (int);
  };
  std::atomic<Box> box{ Box{ abs } };
  box = Box{ toupper };
  Box loaded = box;
  CHECK (HIDE (&loaded)->hook ('b') == 'B');
}
