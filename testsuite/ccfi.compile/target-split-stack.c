/* { dg-options "-fsplit-stack" } */
/* { dg-sole-diagnostic "ccfi cannot protect split stacks" } */
int
call (int (**f) (void))
{
  return (*f) () + 1;
}
