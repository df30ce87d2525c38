// A loose vtable pointer of one base may not be given the table of another,
// unrelated base of the same derived class.
/* { dg-violation "corrupt vtable pointer" } */
#include "case.h"
#include <ccfi.h>
struct __attribute__ ((ccfi_loose)) Reader
{
  virtual void
  read ()
  {
  }
};
struct Eraser
{
  virtual void
  erase ()
  {
  }
};
struct Both : Reader, Eraser
{
  void
  erase () override
  {
    DIVERTED ();
  }
};
OPAQUE void
use (Reader *r)
{
  r->read ();
}
int
main ()
{
  Both both;
  Reader reader;
  POKE (&reader, PEEK (static_cast<Eraser *> (&both)));
  use (&reader);
}
