/* { dg-options "-g3 -Wunused-macros -Wundef -pedantic-errors" } */
/* Only GCC can parse this.  */
int hardened = __CCFI__;
/* { dg-final { scan-assembler {hardened:\s+\.long\s+1} } } */
