/* { dg-options "-Wunused-macros -Wundef -pedantic-errors" } */
int hardened = __CCFI__;
/* { dg-final { scan-assembler {hardened:\s+\.long\s+1} } } */
