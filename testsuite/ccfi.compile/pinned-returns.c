/* AES is inline, a leaf runs none, and only a guard's user makes its page.  */
/* { dg-options "-O2 -fplugin-arg-ccfi-abi=pinned" } */
int other (int);

int
leaf (int n)
{
  return n + 1;
}

int
caller (int n)
{
  return other (n) + 1;
}
/* { dg-final { scan-assembler {aesenc\t} 18 } } */
/* { dg-final { scan-assembler {aesenclast\t%xmm15, %xmm4} 2 } } */
/* { dg-final { scan-assembler {cmpq\t%r11, \(%rsp\)} 1 } } */
/* { dg-final { scan-assembler {__ccfi_sysv|__ccfi_guard} 0 } } */
