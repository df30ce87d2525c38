/* Stock code calls setjmp through a register and a thunk.  */
/* { dg-options "-fno-plt -fcf-protection=none -mindirect-branch=thunk" } */
#include "case.h"

#include <setjmp.h>

int stock_catch (jmp_buf buffer, void (*body) (void));
static jmp_buf buffer;

static void
leave (void)
{
  longjmp (buffer, 1);
}

int
main (void)
{
  CHECK (stock_catch (buffer, leave));
}
