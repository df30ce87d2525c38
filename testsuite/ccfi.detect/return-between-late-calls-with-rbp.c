/* As return-between-late-calls.c, where the tag covers rbp too.  */
/* { dg-violation "corrupt return address" } */
/* { dg-options "-fno-omit-frame-pointer" } */
#include "late-signing.h"
int
main (void)
{
  return take_steps ("crc.");
}
