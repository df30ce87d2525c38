/* Statics and locals of every shape start out with valid callbacks.  */
#include "entry.h"
#include <pthread.h>
#include <stdarg.h>
struct flexible
{
  int count;
  struct entry rows[];
};
struct nested
{
  char pad;
  struct
  {
    struct entry rows[2][3];
  } inner[2];
  union
  {
    struct entry e;
    long n;
  } u;
};
static struct flexible flexible = { 2, { { 0, twice }, { 1, thrice } } };
static struct nested nested
    = { .inner[1].rows[1][2] = { 1, thrice }, .u.e = { 0, twice } };
static struct entry *literal = &(struct entry){ 1, thrice };
static struct entry sectioned
    __attribute__ ((section ("entries"), used, retain))
    = { 0, twice };
extern struct entry __start_entries[];
extern _Thread_local struct entry elsewhere;
OPAQUE static void
check (const struct entry *e)
{
  CHECK_ENTRY (*e);
}
OPAQUE static void
check_parameter (int (*f) (int))
{
  CHECK ((*HIDE (&f)) (1) == 2);
}
OPAQUE static void
check_variadic (int n, ...)
{
  va_list ap;
  va_start (ap, n);
  struct entry e = va_arg (ap, struct entry);
  struct nested big = va_arg (ap, struct nested);
  va_end (ap);
  check (&e);
  check (&big.inner[1].rows[1][2]);
}
static void *
thread (void *arg)
{
  struct entry copy;
  memcpy (&copy, HIDE (&elsewhere), sizeof copy);
  check (&copy);
  return arg;
}
#define PAIR    \
  { 0, twice }, \
  {             \
    1, thrice   \
  }
int
main (void)
{
  struct entry large[] = { PAIR, PAIR, PAIR, PAIR, PAIR, PAIR,
			   PAIR, PAIR, PAIR, PAIR, PAIR, PAIR };
  const struct entry constant[] = { PAIR, PAIR };
  for (int i = 0; i < 24; i++)
    check (&large[i]);
  check (&constant[3]);
  check (&flexible.rows[1]);
  check (&nested.inner[1].rows[1][2]);
  check (&nested.u.e);
  check (literal);
  check (__start_entries);
  check_parameter (twice);
  check_variadic (0, *literal, nested);
  pthread_t t;
  pthread_create (&t, 0, thread, 0);
  return pthread_join (t, 0);
}
