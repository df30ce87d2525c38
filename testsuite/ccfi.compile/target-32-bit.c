/* { dg-options "-m32" } */
/* { dg-sole-diagnostic "ccfi cannot protect 32-bit code" } */
int
call (int (**f) (void))
{
  return (*f) () + 1;
}
