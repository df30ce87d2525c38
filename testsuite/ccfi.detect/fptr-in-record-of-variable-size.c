/* A callback before the field of variable size is bound.  */
/* Only GCC can parse this.  */
/* { dg-violation "corrupt function pointer .* in sized\\.run" } */
#include "ops.h"
int
main (void)
{
  volatile int size = 16;
  struct sized
  {
    int (*run) (int);
    char text[size];
  } *record = HIDE ((struct sized *)malloc (sizeof *record));
  struct ops other;
  fill (&other);
  record->run = wanted;
  POKE (&record->run, UNWANTED ());
  return HIDE (record)->run (1);
}
