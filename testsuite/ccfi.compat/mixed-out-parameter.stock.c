typedef int (*hook) (int);
static int
twice (int n)
{
  return 2 * n;
}
static hook current = twice;
void
wrap_hook (hook mine, hook *previous)
{
  *previous = current, current = mine;
}
int
run_hook (int n)
{
  return current (n);
}
