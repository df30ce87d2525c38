__attribute__ ((section ("elsewhere"))) static int
twice (int n)
{
  return 2 * n;
}

__attribute__ ((section ("elsewhere"))) void
stock_fill (int (**slot) (int))
{
  *slot = twice;
}
