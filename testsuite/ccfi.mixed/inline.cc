// Compiled twice, so that the linker picks one copy of each inline function.
#include "inline.h"
#ifdef STOCK
int
from_stock (Button &button)
{
  Button other;
  other.connect ();
  return button.press () + other.press ();
}
#else
int
main ()
{
  Button button;
  button.connect ();
  return button.press () + from_stock (button) != 6;
}
#endif
