/* A slot is written by an atomic built-in or an asm, and read plainly.  */
#include "entry.h"
static struct entry shared;
static union
{
  int (*run) (int);
  long bits;
} cell, other;
int
main (void)
{
  __atomic_store_n (&shared.run, twice, __ATOMIC_RELEASE);
  CHECK (HIDE (&shared)->run (1) == 2);
  shared.run = twice;
  CHECK (__sync_bool_compare_and_swap (&shared.run, twice, thrice));
  CHECK (HIDE (&shared)->run (1) == 3);
  int (*expected) (int) = twice;
  CHECK (!__atomic_compare_exchange_n (&shared.run, &expected, twice, 0,
				       __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  CHECK (expected (1) == 3);
  shared.run = thrice;
  __asm__ ("movq %1, %0" : "=m"(shared.run) : "r"(twice));
  CHECK (HIDE (&shared)->run (1) == 2);
  other.run = thrice;
  cell = other;
  CHECK ((*HIDE (&cell.run)) (1) == 3);
}
