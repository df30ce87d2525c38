/* Tail calls stay tail calls when a callback is passed and returned in a
   structure.  */
/* { dg-options "-O2" } */
#include "entry.h"
OPAQUE static struct entry pong (struct entry e, long n);
OPAQUE static struct entry
ping (struct entry e, long n)
{
  if (!n)
    return ENTRY (e.key);
  return pong (e, n - 1);
}
static struct entry
pong (struct entry e, long n)
{
  return ping (e, n);
}
int
main (void)
{
  struct entry e = ping (ENTRY (1), 2000000);
  CHECK_ENTRY (*HIDE (&e));
}
