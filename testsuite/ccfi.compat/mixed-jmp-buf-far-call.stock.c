#include <setjmp.h>

int
stock_catch (jmp_buf buffer, void (*body) (void))
{
  if (setjmp (buffer))
    return 1;
  body ();
  return 0;
}
