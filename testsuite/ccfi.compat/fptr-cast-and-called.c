/* The loose check allows for each way in which a program changes a function's
   type.  Each function here has its own, so that no cast covers another.  */
#include "case.h"

#include <stdarg.h>

typedef long wide (long, long, long, long, long, long);
typedef void generic (void);

/* Only the types of the parameters matter.  */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
#define DEFINE(name, ...)        \
  static long name (__VA_ARGS__) \
  {                              \
    return 7;                    \
  }
DEFINE (directly, long a)
DEFINE (by_variable, int a)
DEFINE (by_number, short a)
DEFINE (by_generic, char a)
DEFINE (by_union, long a, long b)
DEFINE (by_void_member, long a, int b)
DEFINE (by_memcpy, long a, short b)
DEFINE (by_pun, long a, char b)
DEFINE (by_ellipsis, int a, long b)
DEFINE (by_table, int a, int b)
DEFINE (by_result, int a, short b)
DEFINE (by_choice, int a, char b)
static long by_alias (short, short) __attribute__ ((alias ("aliased")));
DEFINE (aliased, short a, short b)
static wide stub __attribute__ ((alias ("stubbed")));
DEFINE (stubbed, short a, char b)
/* NOLINTEND(misc-unused-parameters) */

static wide *table[] = { (wide *)by_table };

OPAQUE static void
call (wide *function)
{
  CHECK (function (1, 2, 3, 4, 5, 6) == 7);
}

OPAQUE static void
call_last (int count, ...)
{
  va_list list;
  va_start (list, count);
  call (va_arg (list, wide *));
  va_end (list);
}

OPAQUE static wide *
recast (long (*function) (int, short))
{
  return (wide *)function;
}

int
main (int argc, char **argv)
{
  call ((wide *)directly);
  call ((wide *)HIDE (by_variable));
  volatile uintptr_t number = (uintptr_t)HIDE (by_number);
  call ((wide *)number);
  generic *volatile any = (generic *)HIDE (by_generic);
  call ((wide *)any);

  union
  {
    long (*two) (long, long);
    wide *six;
  } either = { HIDE (by_union) };
  call (HIDE (&either)->six);
  union
  {
    long (*function) (long, int);
    void *address;
  } pedantic = { HIDE (by_void_member) };
  call ((wide *)HIDE (&pedantic)->address);

  long (*copied) (long, short) = HIDE (by_memcpy);
  void *address;
  memcpy (&address, &copied, sizeof address);
  call ((wide *)address);
  long (*volatile punned) (long, char) = HIDE (by_pun);
  call ((wide *)*(void *volatile *)HIDE (&punned));

  call_last (1, HIDE (by_ellipsis));
  call (HIDE (table)[0]);
  call (recast (by_result));
  call (argc && argv ? (wide *)by_choice : NULL);
  call ((wide *)by_alias);
  call (stub);
}
