/* The runtime keeps its calling convention when the default is another.  */
/* { dg-options "-mabi=ms" } */
static int
twice (int n)
{
  return 2 * n;
}
int (*hook) (int);
__attribute__ ((noinline)) static int
call (int (*f) (int))
{
  hook = f;
  __asm__ volatile ("" : : : "memory");
  return hook (1) + f (1);
}
int (*volatile chosen) (int) = twice;
__attribute__ ((sysv_abi)) int
main (void)
{
  return call (chosen) != 4;
}
