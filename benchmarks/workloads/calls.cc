// calls KIND COUNT: the round trips of the paper's table 2.  The callee is a
// leaf, unless KIND is "nested".
// SPDX-License-Identifier: GPL-3.0-or-later

#include <cstdio>
#include <cstdlib>
#include <cstring>

#ifdef __clang__
#define OPAQUE __attribute__ ((noinline))
#else
#define OPAQUE __attribute__ ((noipa))
#endif

#define HIDE(pointer) __asm__ volatile ("" : "+r"(pointer) : : "memory")

OPAQUE long
next (long n)
{
  HIDE (n);
  return n + 1;
}

OPAQUE long
nested (long n)
{
  return next (n - 1) + 1;
}

struct counter
{
  OPAQUE long
  method (long n)
  {
    HIDE (n);
    return n + 1;
  }

  OPAQUE virtual long
  virtual_method (long n)
  {
    HIDE (n);
    return n + 1;
  }

  long (*function_pointer) (long) = next;
  long (counter::*method_pointer) (long) = &counter::method;
};

// With one class, the compilers would guess the target.
struct other : counter
{
  OPAQUE long
  virtual_method (long n) override
  {
    return n;
  }
};

template <typename Call>
static long
repeat (counter *object, long count, Call call)
{
  long n = 0;
  while (n < count)
    {
      HIDE (object);
      n = call (object, n);
    }
  return n;
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    return 2;
  long count = std::strtol (argv[2], nullptr, 10), done = -1;
  counter one;
  other another;
  counter *object = count ? &one : &another;
  auto measure = [&] (const char *kind, auto call) {
    if (std::strcmp (argv[1], kind) == 0)
      done = repeat (object, count, call);
  };
  measure ("direct", [] (counter *, long n) { return next (n); });
  measure ("nested", [] (counter *, long n) { return nested (n); });
  measure ("function",
	   [] (counter *c, long n) { return c->function_pointer (n); });
  measure ("method",
	   [] (counter *c, long n) { return (c->*c->method_pointer) (n); });
  measure ("virtual",
	   [] (counter *c, long n) { return c->virtual_method (n); });
  std::printf ("%ld\n", done);
  return done != count;
}
