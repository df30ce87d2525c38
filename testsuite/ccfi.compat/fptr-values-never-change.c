/* Whatever a slot holds, and however it got there, the program sees just that:
   in a comparison, a cast or a copy, and on both sides of a call.  */
#include "entry.h"
#include <stdarg.h>
typedef int (*callback) (int);
struct large
{
  callback run[6];
};

OPAQUE static callback
get (struct entry *e)
{
  return e->run;
}
OPAQUE static void *
get_untyped (struct entry *e)
{
  return (void *)get (e);
}
OPAQUE static void
set (struct entry *e, callback run)
{
  e->run = run;
}
OPAQUE static uintptr_t
as_number (callback run)
{
  return (uintptr_t)run;
}
OPAQUE static uintptr_t
by_address (callback run)
{
  return PEEK (&run);
}
OPAQUE static int
same (callback a, callback b)
{
  return a == b;
}
OPAQUE static uintptr_t
variadic (int count, ...)
{
  va_list list;
  va_start (list, count);
  void *value = va_arg (list, void *);
  va_end (list);
  return (uintptr_t)value;
}
OPAQUE static struct entry
wrap (callback run)
{
  return (struct entry){ 0, run };
}
OPAQUE static uintptr_t
unwrap (struct entry e)
{
  return PEEK (&e.run);
}
OPAQUE static uintptr_t
last_of (struct large l)
{
  return PEEK (&l.run[5]);
}
union word
{
  callback run;
  uintptr_t bits;
};
OPAQUE static union word
in_union (callback run)
{
  union word w;
  w.run = run;
  return w;
}

static void
look_at (struct entry *e, uintptr_t bits)
{
  struct entry copy;
  struct large large = { 0 };
  CHECK ((uintptr_t)e->run == bits && e->run == (callback)bits);
  CHECK ((uintptr_t)get (e) == bits && (uintptr_t)get_untyped (e) == bits);
  CHECK (as_number (e->run) == bits && by_address (e->run) == bits);
  CHECK (as_number (bits & 8 ? e->run : get (e)) == bits);
  CHECK (same (e->run, (callback)bits) && variadic (1, e->run) == bits);
  CHECK (unwrap (*e) == bits && unwrap (wrap (e->run)) == bits);
  CHECK (in_union (e->run).bits == bits);
  CHECK ((uintptr_t)HIDE (e->run) == bits);
  uintptr_t moved, tied;
  __asm__ ("mov %1, %0" : "=r"(moved) : "r"(e->run));
  __asm__ ("" : "=r"(tied) : "0"(e->run));
  CHECK (moved == bits && tied == bits);
  set (&copy, e->run);
  CHECK (PEEK (&copy.run) == bits);
  copy = wrap (e->run);
  CHECK (PEEK (&copy.run) == bits);
  large.run[5] = e->run;
  CHECK (last_of (large) == bits);
}

static void
try (uintptr_t bits)
{
  struct entry e;
  set (&e, (callback)bits);
  look_at (&e, bits);
  /* As a pipe or a byte loop would leave it.  */
  set (&e, NULL);
  POKE (&e.run, bits);
  look_at (&e, bits);
}

int
main (void)
{
  static char data[8];
  try ((uintptr_t)thrice);
  try ((uintptr_t)twice | 1);
  try ((uintptr_t)__builtin_return_address (0));
  try ((uintptr_t)&&label);
label:
  try ((uintptr_t)data);
  try (1);
  try (-1);
  try (0xccf1000000000002);
  try (0x00ff123456789abc);
  /* More than there are stubs.  */
  for (uintptr_t i = 0; i < 1500; i++)
    {
      try (0x123400000000 + i);
      try ((uintptr_t)main + i % 700);
    }
  try (0x00ff123456789abd);

  struct entry e;
  set (&e, thrice);
  return get (&e) (1) != 3;
}
