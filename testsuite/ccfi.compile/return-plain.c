/* A short function does without rbp, looks in the cache, and leaves its return
   to the vault.  A cold one only calls.  */
/* { dg-options "-O2" } */
long get (long);
long
busy (long a, long b, long c, long d, long e, long f)
{
  return get (0) * a * get (b) * c * get (d) * e * get (f) * a * b * c * d;
}
__attribute__ ((cold)) long
seldom (void)
{
  return get (0) + 1;
}
/* { dg-final { scan-assembler "rbp" 0 } } */
/* { dg-final { scan-assembler "__ccfi_sysv_tag_cache" 1 } } */
/* { dg-final { scan-assembler "__ccfi_sysv_first_sign_plain" 2 } } */
/* { dg-final { scan-assembler {jmp\t\*__ccfi_sysv_return_plain} 1 } } */
/* { dg-final { scan-assembler {call\t\*__ccfi_sysv_check_plain} 1 } } */
