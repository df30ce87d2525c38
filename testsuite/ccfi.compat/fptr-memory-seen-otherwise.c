/* A callback changes its type without a cast of its own: its memory is seen as
   another type, or it is known by another name.  Each function here has its
   own type, so that no case covers another.  */
/* { dg-options "-Wl,--wrap=a64l -fno-strict-aliasing" } */
#include "case.h"

typedef long wide (long, long, long, long, long, long);

/* Only the types of the parameters matter.  */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
#define DEFINE(name, ...)        \
  static long name (__VA_ARGS__) \
  {                              \
    return 7;                    \
  }
DEFINE (in_record, long a)
DEFINE (at_offset, int a)
DEFINE (in_constant_table, short a)
DEFINE (in_linker_set, char a)
DEFINE (resolved, long a, long b)

static long (*resolve (void)) (long, long)
{
  return resolved;
}
long chosen (long, long) __attribute__ ((ifunc ("resolve")));

long
__wrap_a64l (const char *text)
{
  return 7;
}
/* NOLINTEND(misc-unused-parameters) */

static const struct
{
  long (*run) (short);
} constant_table = { in_constant_table };

__attribute__ ((used, section ("hooks"))) static long (*const member) (char)
    = in_linker_set;
extern wide *const __start_hooks[];

static int constructed;
__attribute__ ((constructor)) static void
construct (void)
{
  constructed++;
}
extern void (*__init_array_start[]) (int), (*__init_array_end[]) (int);

union loose
{
  wide *run;
  long number;
};

OPAQUE static void
call (const void *place)
{
  CHECK (((const union loose *)place)->run (1, 2, 3, 4, 5, 6) == 7);
}

int
main (void)
{
  struct
  {
    long (*run) (long);
  } record = { in_record };
  CHECK (((union loose *)HIDE (&record))->run (1, 2, 3, 4, 5, 6) == 7);

  struct
  {
    long first;
    long (*run) (int);
  } pair = { 0, at_offset };
  call (&(union loose){ .number = ((long *)HIDE (&pair))[1] });

  call (&constant_table);
  call (__start_hooks);
  call (&(union loose){ (wide *)chosen });
  call (&(union loose){ (wide *)a64l });

  for (void (*volatile * each) (int) = __init_array_start;
       each != __init_array_end; each++)
    (*each) (0);
  CHECK (constructed == 2);
}
