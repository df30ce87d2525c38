/* endbr64 stays first, and the check comes right before the tail call.  */
/* { dg-options "-O2 -fcf-protection" } */
int work (int n);
int
twice (int n)
{
  return work (work (n));
}
/* { dg-final { scan-assembler {\.cfi_startproc\s+endbr64} 1 } } */
/* { dg-final { scan-assembler {check_plain@GOTPCREL\(%rip\)\s+(#[^\n]*\s+)*jmp\twork} 1 } } */
