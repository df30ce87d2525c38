/* { dg-options "-mcmodel=kernel -fno-pie -mno-sse -mno-red-zone" } */
/* { dg-sole-diagnostic "ccfi cannot protect kernel code" } */
int
call (int (**f) (void))
{
  return (*f) () + 1;
}
