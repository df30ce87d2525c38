/* GCC keeps the callback's address in a register that the callee may save.  It
   is loaded again for each call, and needs no check.  */
/* { dg-options "-O2 -fPIE" } */
void visit (int index, int (*callback) (int));
static int
twice (int n)
{
  return 2 * n;
}
void
visit_all (int count)
{
  for (int i = 0; i < count; i++)
    visit (i, twice);
}
/* { dg-final { scan-assembler {leaq\ttwice\(%rip\), %rsi\n\tcall\tvisit} 1 } } */
/* { dg-final { scan-assembler {__ccfi_(recheck|callable)} 0 } } */
