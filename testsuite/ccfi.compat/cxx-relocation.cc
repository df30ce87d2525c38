// Polymorphic objects are moved by realloc, as Qt's and Folly's containers do.
/* { dg-options "-Wno-class-memaccess" } */
#include "case.h"
#include <new>
struct Item
{
  int n;
  virtual int
  value () const
  {
    return n;
  }
};
int
main ()
{
  Item *all = nullptr;
  for (int i = 0; i < 2000; i++)
    {
      all = (Item *)realloc (all, (i + 1) * sizeof *all);
      (new (all + i) Item)->n = i;
    }
  for (int i = 0; i < 2000; i++)
    CHECK (HIDE (all + i)->value () == i);
}
