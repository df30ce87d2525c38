/* Debian's default flags turn copies of unknown length into __memcpy_chk and
 * its kin.  */
/* { dg-options "-O2 -D_FORTIFY_SOURCE=3 -fstack-protector-strong -fcf-protection" } */
#include "case.h"
#include <setjmp.h>

struct step
{
  int (*run) (int);
  long weight;
};
static int
twice (int x)
{
  return 2 * x;
}
static int
negate (int x)
{
  return -x;
}

static struct step first[4], second[4], third[4];
static volatile size_t length = 2 * sizeof (struct step);
static volatile int one = 1;
static jmp_buf back;

int
main (void)
{
  struct step steps[2] = { { twice, 1 }, { negate, 2 } };
  memcpy (first, steps, length);
  CHECK (mempcpy (second, first, length) == second + 2);
  memcpy (third, second, length);
  memmove (third + 1, third, length);
  if (!setjmp (back))
    longjmp (back, 1);
  CHECK (first[one].run (3) == -3 && second[one - 1].run (3) == 6);
  CHECK (third[one].run (3) == 6 && third[one + 1].run (3) == -3);
}
