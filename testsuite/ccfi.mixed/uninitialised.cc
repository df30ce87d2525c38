// Copies of pointers that were never initialised.  Memcheck lets these pass in
// a stock build, and reports the last use if it is asked for.
#include "case.h"
#include <functional>
#include <optional>
#include <variant>
using Callback = int (*) (int);
struct Shape
{
  int sides ();
};
struct Small
{
  Callback run;
  int (Shape::*method) ();
};
struct Large
{
  Callback run[6];
  union
  {
    Callback other;
    char bytes[16];
  };
};
static int
twice (int n)
{
  return 2 * n;
}

template <typename Value>
OPAQUE static Value
pass (Value value)
{
  return value;
}
OPAQUE static void
set (Small *small, Callback run)
{
  small->run = run;
}
OPAQUE static std::optional<Callback>
find (bool present)
{
  return present ? std::optional<Callback> (twice) : std::nullopt;
}

template <typename Record>
static void
copy_about ()
{
  Record *fresh = HIDE (new Record), *other = HIDE (new Record);
  *other = *fresh;
  *other = pass (*fresh);
  memcpy (other, fresh, sizeof *fresh);
  delete fresh;
  delete other;
}

int
main (int argc, char **)
{
  for (bool present : { true, false })
    CHECK (pass (find (present)).has_value () == present);
  CHECK (pass (std::variant<char, Callback> ('a')).index () == 0);
  CHECK (!pass (std::function<void ()> ()));
  copy_about<Small> ();
  copy_about<Large> ();

  Small *fresh = HIDE (new Small), copy;
  set (&copy, fresh->run);
  copy.method = fresh->method;
  HIDE (&copy);
  if (argc > 1 && fresh->run)
    puts ("set");
  delete fresh;
}
