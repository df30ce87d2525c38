/* Leaves get no padding, and tail calls stay tail calls.  */
/* { dg-options "-O2 -fplugin-arg-ccfi-randomize=stack" } */
int other (int);

int
leaf (int n)
{
  return __builtin_clz (n);
}

int
caller (int n)
{
  return other (other (n));
}
/* { dg-final { scan-assembler {call\t\*__ccfi_stack_padding} 1 } } */
/* { dg-final { scan-assembler {jmp\tother} 1 } } */
