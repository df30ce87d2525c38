/* A leaf runs no AES, even if it may call a function that never returns.  */
/* { dg-options "-O2" } */
_Noreturn void die (void);
int
leaf (int n)
{
  if (n < 0)
    die ();
  return n + 1;
}
/* { dg-final { scan-assembler {cmpq\t%r11, \(%rsp\)} 1 } } */
/* { dg-final { scan-assembler {__ccfi_sysv_\w*sign} 0 } } */
