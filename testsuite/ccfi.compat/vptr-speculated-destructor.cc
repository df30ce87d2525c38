// With LTO, GCC guesses the target of a virtual call between two marks.
/* { dg-options "-flto" } */
#include "case.h"
#include <variant>
static int ends;
struct Base
{
  int size = 1;
  virtual int
  kind () const
  {
    return 1;
  }
  virtual ~Base ()
  {
    if (size > 1)
      ends += ask ();
  }
  OPAQUE int
  ask () const
  {
    return kind ();
  }
};
struct Middle : Base
{
  int
  kind () const override
  {
    return 2;
  }
};
struct Top : Middle
{
  explicit Top (int more)
  {
    size += more;
  }
  int
  kind () const override
  {
    return 3;
  }
};
int
main ()
{
  for (int i = 0; i < 4; i++)
    {
      std::variant<Middle, Top> either;
      if (i % 2)
	either.emplace<Top> (i);
      else
	either.emplace<Middle> ();
      CHECK (std::visit ([] (auto &held) { return held.ask (); }, either)
	     == 2 + i % 2);
    }
  CHECK (ends == 2);
}
