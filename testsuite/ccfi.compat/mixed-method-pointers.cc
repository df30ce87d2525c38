// A method pointer of a base leads to a vtable pointer outside that base.  And
// stock code writes the very value that was refused in a slot before.
#include "bases.h"
#include "case.h"
struct Own
{
  int (*run) ();
};
static int
four ()
{
  return 4;
}
OPAQUE static int
call (Holder *holder, int (Holder::*method) ())
{
  return (holder->*method) ();
}
int
main ()
{
  using Method = int (Holder::*) ();
  CHECK (call (stock_whole (), static_cast<Method> (&Whole::whole)) == 3);

  Own own = {};
  Hook hook;
  POKE (&own.run, four);
  hook.run = own.run;
  stock_fill (&hook, four);
  CHECK (hook.run () == 4);
}
