typedef int narrow (int);
typedef int wide (int, int);
static narrow *kept;

void
keep (narrow *function)
{
  kept = function;
}

wide *
widened (void)
{
  return (wide *)(void (*) (void))kept;
}
