/* The end of each program in this directory.  */
#ifndef STRICT_H
#define STRICT_H
#include "ops.h"
static int
use_own_type (int argc)
{
  struct ops o;
  fill (&o);
  if (argc > 1)
    POKE (&o.run, UNWANTED ());
  return o.run (1) != 2;
}
#endif
