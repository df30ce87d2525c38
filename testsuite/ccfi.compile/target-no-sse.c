/* { dg-options "-mgeneral-regs-only" } */
/* { dg-sole-diagnostic "ccfi cannot protect code without SSE2" } */
int
call (int (**f) (void))
{
  return (*f) () + 1;
}
