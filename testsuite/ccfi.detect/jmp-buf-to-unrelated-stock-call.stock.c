#include "case.h"
#include <setjmp.h>
int
stock_other (void)
{
  jmp_buf b;
  return setjmp (b);
}
OPAQUE static void *
here (void)
{
  return __builtin_return_address (0);
}
/* This function has nothing to do with setjmp.  */
void *
stock_resume_point (void)
{
  void *p = here ();
  __asm__ volatile ("" : "+r"(p));
  return p;
}
