/* { dg-options "-O2 -fplugin-arg-ccfi-protect=return" } */
int
call (int (**f) (void))
{
  f[1] = f[0];
  return (*f) () + 1;
}
/* { dg-final { scan-assembler {__ccfi_sysv_return_plain} 1 } } */
/* { dg-final { scan-assembler {__ccfi_load|__ccfi_store|__ccfi_callable} 0 } } */
