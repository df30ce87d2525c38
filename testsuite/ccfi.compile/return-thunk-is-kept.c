/* The vault does not return for a function that was told how to return.  */
/* { dg-options "-O2 -mfunction-return=thunk -fcf-protection=none" } */
long get (long);
long
next (void)
{
  return get (0) + 1;
}
/* { dg-final { scan-assembler {__ccfi_sysv_return} 0 } } */
/* { dg-final { scan-assembler {jmp\t__x86_return_thunk} 1 } } */
