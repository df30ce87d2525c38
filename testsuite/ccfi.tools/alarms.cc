// One false alarm of each kind that an ignorelist can settle.
#include "case.h"
namespace shop
{
template <typename T> struct Item
{
  virtual T
  price ()
  {
    return 1;
  }
  int
  discount ()
  {
    return 2;
  }
};
struct Till
{
  int (Item<int>::*method) ();
};
struct Drawer
{
  int (*open) (double, int);
};
}
static int
sum (double x, int n)
{
  return static_cast<int> (x) + n;
}
static int (*hook) (double, int);
template <typename T>
OPAQUE static T *
by_hand (T *to, const T &from)
{
  for (size_t i = 0; i < sizeof from; i++)
    reinterpret_cast<volatile char *> (to)[i]
	= reinterpret_cast<const char *> (&from)[i];
  return to;
}
OPAQUE static int
through_pointer (int (**slot) (double, int))
{
  return (*slot) (1.5, 3);
}
OPAQUE static int
by_value (shop::Drawer drawer)
{
  return drawer.open (2.5, 3);
}
OPAQUE static int
detour ()
{
  uintptr_t onward;
  __asm__ volatile ("lea 1f(%%rip), %0; jmp 2f; 1: jmp *%%rdx; 2:"
		    : "=r"(onward));
  uintptr_t home = PEEK (RETURN_SLOT ());
  POKE (RETURN_SLOT (), onward);
  __asm__ volatile ("" : : "d"(home));
  return 6;
}
template <typename T>
static T *
room ()
{
  return static_cast<T *> (malloc (sizeof (T)));
}
int
main ()
{
  shop::Item<int> item;
  int total = by_hand (room<shop::Item<int>> (), item)->price ();
  total += (item
	    .*by_hand (room<shop::Till> (), { &shop::Item<int>::discount })
		  ->method) ();
  by_hand (&hook, &sum);
  total += hook (0.5, 3);
  total += through_pointer (by_hand (room<decltype (hook)> (), &sum));
  total += by_value (*by_hand (room<shop::Drawer> (), { sum }));
  printf ("total %d\n", total + detour ());
}
