// A program that links a prebuilt library whose headers are not in
// /usr/include, and calls a method of its object.
#include "mixed-sdk-outside-usr-include.h"
#include "case.h"
int
main ()
{
  CHECK (make_codec ()->decode (21) == 42);
}
