/* libpng keeps a pointer to longjmp.  Only for abi=sysv.  */
/* { dg-violation "corrupt return address.* in a jmp_buf" } */
#include "mangling.h"
#include <setjmp.h>
static void (*volatile jump) (jmp_buf, int) = longjmp;
int
main (void)
{
  static sigjmp_buf buffer;
  if (sigsetjmp (buffer, 1))
    return 0;
  POKE (&buffer->__jmpbuf[7], mangled (STRAY_CODE ()));
  jump (buffer, 1);
}
