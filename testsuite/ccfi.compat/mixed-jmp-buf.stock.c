#include <setjmp.h>
int
stock_catch (jmp_buf buffer, void (*body) (void))
{
  switch (setjmp (buffer))
    {
    case 0:
      body ();
      return 0;
    case 3:
      return 3;
    default:
      return 4;
    }
}
void
stock_throw (jmp_buf buffer)
{
  longjmp (buffer, 1);
}
