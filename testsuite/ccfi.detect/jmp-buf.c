/* { dg-violation "corrupt return address.* in a jmp_buf" } */
/* { dg-options "-D_FORTIFY_SOURCE=2" } */
#include "mangling.h"
#include <setjmp.h>

int
main (void)
{
  static jmp_buf buffer;
  if (setjmp (buffer))
    return 0;
  long *rip = &buffer->__jmpbuf[7];
#ifndef __CCFI_PINNED__
  POKE (rip, mangled (STRAY_CODE ()));
#else
  POKE (rip, PEEK (rip) >> 48 << 48 | STRAY_CODE ());
#endif
  longjmp (buffer, 1);
}
