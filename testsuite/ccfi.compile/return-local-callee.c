/* Only a callee that is known, and cannot be replaced, spares the signing.  */
/* { dg-options "-O2 -fPIC" } */
__attribute__ ((noinline)) static int
local (int n)
{
  return n * n;
}
__attribute__ ((noinline)) int
replaceable (int n)
{
  return n * n * n;
}
int
calls_local (int n)
{
  return local (n) + 1;
}
int
calls_replaceable (int n)
{
  return replaceable (n) + 1;
}
/* { dg-final { scan-assembler "__ccfi_sysv_first_sign" 1 } } */
