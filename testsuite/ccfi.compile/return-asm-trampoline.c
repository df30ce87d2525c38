/* The asm may jump to code that returns for this function, with any register
   changed.  So its caller must sign.  */
/* { dg-options "-O2" } */
__attribute__ ((noinline)) static int
trampoline (long target)
{
  if (!target)
    return 0;
  __asm__ volatile ("jmp *%0" : : "r"(target));
  __builtin_unreachable ();
}
int
caller (long target)
{
  return trampoline (target) + 1;
}
/* { dg-final { scan-assembler "__ccfi_sysv_first_sign" 1 } } */
