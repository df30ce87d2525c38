#include "bases.h"
int
First::first ()
{
  return 1;
}
int
Member::member ()
{
  return 2;
}
int
Whole::whole ()
{
  return 3;
}
Whole *
stock_whole ()
{
  return new Whole;
}
void
stock_fill (Hook *hook, int (*run) ())
{
  hook->run = run;
}
