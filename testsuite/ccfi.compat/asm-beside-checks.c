/* Checks leave alone a global register variable, and the numbered labels that
   one asm has for another.  __tls_get_addr makes the target wait here.
   Only GCC can parse this.  */
/* { dg-options "-fPIC -fno-lto -ftls-model=global-dynamic" } */
#include "case.h"
register long bonus __asm__ ("r15");
__thread long number = 1;

static long
add_bonus (const long *to)
{
  return *to + bonus;
}
static struct
{
  long (*run) (const long *);
} hooks = { add_bonus };

int
main (void)
{
  long saved = bonus;
  const void *here, *label;
  bonus = 41;
  __asm__ volatile ("1: lea -7(%%rip), %0" : "=r"(here)::"memory");
  long sum = HIDE (&hooks)->run (&number);
  __asm__ volatile ("lea 1b(%%rip), %0" : "=r"(label)::"memory");
  bonus = saved;
  CHECK (sum == 42 && label == here);
}
