/* A callback waits across a call, and then goes to code that checks nothing.
 */
/* { dg-options "-fno-omit-frame-pointer" } */
/* { dg-violation "function pointer to no valid target" } */
#include "stack-bug.h"
static void
wanted (int status, void *argument)
{
  (void)status, (void)argument;
}
OPAQUE static void
victim (void (*callback) (int, void *))
{
  overwrite_on_stack (~(uintptr_t)callback, STRAY_CODE ());
  on_exit (callback, NULL);
}
int
main (void)
{
  victim (wanted);
}
