/* A check would change a variable in a register that calls do not keep.
   Only GCC can parse this.  */
/* { dg-options "-O2 -ffixed-r10 -fno-lto" } */
register long counter __asm__ ("r10");
long (*step) (long);

long
with_no_check (void)
{
  return ++counter;
}

long
with_a_check (void)
{
  counter = 1;
  return step (2); /* { dg-error "global register variable in .r10." } */
}
