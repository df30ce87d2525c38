// A large record is checked in place when it is passed by value, and built in
// place when it is returned.  Even a pointer that would be refused keeps its
// value in both the sender and the receiver.
#include "case.h"
typedef int (*callback) (int);
template <int Count> struct record
{
  callback run[Count];
  callback spare;
  long numbers[40];
};
static char data;
#define NO_FUNCTION ((callback)(void *)HIDE (&data))

static int
twice (int n)
{
  return 2 * n;
}

// The inner block keeps the front end from building it in place.
template <typename Record>
OPAQUE static Record
make (bool early)
{
  {
    Record made = {};
    made.run[0] = twice;
    made.spare = NO_FUNCTION;
    if (early)
      return made;
    made.numbers[39] = made.run[0](2);
    return made;
  }
}

template <typename Record>
OPAQUE static Record
step (Record given, bool fail)
{
  CHECK (given.spare == NO_FUNCTION);
  given.numbers[39] = given.run[0](given.numbers[39]);
  if (fail)
    throw 1;
  return given;
}

template <typename Record>
OPAQUE static void
compare (Record a, Record b)
{
  CHECK (a.spare == NO_FUNCTION && b.spare == NO_FUNCTION);
  CHECK (a.run[0](1) == b.run[0](1));
}

template <typename Record>
OPAQUE static void
exercise (Record mine)
{
  step (mine, false);
  CHECK (mine.spare == NO_FUNCTION && mine.numbers[39] == 4);
  try
    {
      mine = step (mine, true);
    }
  catch (int)
    {
      CHECK (mine.spare == NO_FUNCTION && mine.run[0](1) == 2);
    }
  mine = step (mine, false);
  compare (mine, mine);
  CHECK (mine.spare == NO_FUNCTION && mine.numbers[39] == 8);
}

int
main ()
{
  exercise (make<record<1>> (false));
  exercise (make<record<9>> (false));
  exercise (make<record<99>> (false));
}
