/* Exceptions within a gate and out of it, and gates of every kind in C++.  */
#include "secrets.h"

#include <stdexcept>
#include <string>

inline int shared SECRET = 3;

template <typename T> struct holder
{
  static inline T value SECRET = 4;
};

static int destroyed;

struct witness
{
  bool inside;
  ~witness ()
  {
    CHECK (inside ? readable (&shared) : CLOSED (&shared));
    destroyed++;
  }
};

struct first
{
  virtual ~first () = default;
};

struct cipher
{
  virtual std::string run (int) = 0;
};

struct keyed : first, cipher
{
  int start;
  GATE
  keyed ()
      : start (shared)
  {
  }
  GATE std::string
  run (int input) override
  {
    witness inner = { true };
    try
      {
	throw holder<int>::value;
      }
    catch (int caught)
      {
	input += caught + start;
      }
    if (input % 2)
      throw std::runtime_error ("odd");
    return std::to_string (input);
  }
};

OPAQUE static std::string
call (cipher &each, int input)
{
  witness outer = { false };
  return each.run (input);
}

int
main ()
{
  keyed object;
  long kept = 0;
  for (int i = 0; i < 100; i++)
    try
      {
	kept += std::stoi (call (object, i));
      }
    catch (const std::runtime_error &error)
      {
	CHECK (CLOSED (&holder<int>::value) && *error.what () == 'o');
	kept += 1000;
      }
  CHECK (kept == 2500 + 50 * 7 + 50 * 1000 && destroyed == 200);
  return 0;
}
