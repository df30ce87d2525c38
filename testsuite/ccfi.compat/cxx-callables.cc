// Function and member pointers inside the standard containers and wrappers.
#include "case.h"
#include <algorithm>
#include <any>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>
static int
twice (int n)
{
  return 2 * n;
}
struct Pad
{
  virtual ~Pad ()
  {
  }
};
struct Base
{
  int
  plain ()
  {
    return 1;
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
int (Derived::*methods[]) () = { &Base::plain, &Base::dynamic };
int
main ()
{
  std::vector<std::pair<int, int (*) (int)>> pairs;
  std::deque<std::function<int (int)>> functions;
  for (int i = 0; i < 100; i++)
    {
      pairs.insert (pairs.begin (), { i, twice });
      functions.push_front (i & 1 ? std::function<int (int)> (twice)
				  : [f = twice] (int n) { return f (n); });
    }
  std::sort (pairs.begin (), pairs.end (),
	     [] (auto &a, auto &b) { return a.first < b.first; });
  std::reverse (functions.begin (), functions.end ());
  for (int i = 0; i < 100; i++)
    CHECK (pairs[i].second (1) + functions[i](1) == 4);
  Derived d;
  std::vector<int (Derived::*) ()> copied (methods, methods + 2);
  copied.resize (100);
  CHECK ((d.*copied[0]) () == 1
	 && std::function<int ()> (std::bind (copied[1], &d)) () == 3);
  std::any any = &twice, moved = std::move (any);
  std::variant<long, int (*) (int)> variant = twice, other = variant;
  std::optional<int (*) (int)> optional = twice;
  CHECK (std::any_cast<int (*) (int)> (moved) (1) + std::get<1> (other) (1)
	     + (*optional) (1)
	 == 6);
  std::shared_ptr<void> shared (malloc (1), free);
  std::unique_ptr<void, void (*) (void *)> unique (malloc (1), free),
      taken = std::move (unique);
}
