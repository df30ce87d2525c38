// Objects that a loop makes, while a bug replaces their vtable pointer in a
// saved register.
#ifndef GUESTS_H
#define GUESTS_H
#include "saved-registers.h"

#include <new>

struct guest
{
  virtual int
  act ()
  {
    return 0;
  }
};
struct admin : guest
{
  int
  act () override
  {
    DIVERTED ();
    return 1;
  }
};
// END_ROUND is inlined into the loop.
template <typename Step>
OPAQUE static void
make_all (guest *all, int count, uintptr_t inverted, uintptr_t other,
	  Step end_round)
{
  for (int i = 0; i < count; i++)
    {
      new (&all[i]) guest;
      replace_saved_register (inverted, other);
      end_round (i);
    }
}
#endif
