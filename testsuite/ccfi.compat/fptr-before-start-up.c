/* A static program stores callbacks before the runtime has a key.  */
/* { dg-options "-static" } */
#include "entry.h"
static struct entry early, initial = { 1, thrice };
OPAQUE static void
prepare (void)
{
  early = ENTRY (0);
  CHECK_ENTRY (*HIDE (&initial));
}
static void (*const first) (void)
    __attribute__ ((section (".preinit_array"), used))
    = prepare;
int
main (void)
{
  CHECK_ENTRY (*HIDE (&early));
  CHECK_ENTRY (*HIDE (&initial));
}
