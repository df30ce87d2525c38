/* Shrink-wrapping survives, and its early exit runs no AES.  */
/* { dg-options "-O2 -fdump-rtl-all" } */
int work (int n);
int
guarded (int n)
{
  return n ? work (0) + 1 : 0;
}
/* { dg-final { scan-dump ccfi-return "checked against a copy" 1 } } */
/* { dg-final { scan-dump ccfi-return "checked against its tag" 1 } } */
