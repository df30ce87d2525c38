/* As fptr-hoisted-constant.c, in a loop that is made of computed gotos.  */
/* { dg-violation "corrupt function pointer" } */
/* { dg-options "-O2 -fPIE -fno-lto -fno-omit-frame-pointer" } */
#include "ops.h"
#include "saved-registers.h"
int
exported (int x)
{
  return x;
}
/* These would compete for the registers.  */
static volatile uintptr_t inverted, other;
OPAQUE static void
interpret (struct ops *o, const unsigned char *code)
{
  static void *const steps[] = { &&end, &&store, &&bug };
  o++->run = exported;
  goto *steps[*code++];
store:
  o++->run = exported;
  goto *steps[*code++];
bug:
  replace_saved_register (inverted, other);
  goto *steps[*code++];
end:;
}
int
main (void)
{
  static struct ops o[2];
  static const unsigned char code[] = { 2, 1, 0 };
  fill (o);
  inverted = ~(uintptr_t)exported;
  other = UNWANTED ();
  interpret (o, code);
  return HIDE (o)[1].run (0);
}
