/* A function that calls only for some of its STEPS, so that optimisation signs
   its return address late, or never.  'c' calls; 'r' overwrites the return
   address.  */
#include "case.h"

OPAQUE static int
callee (int n)
{
  return n + 1;
}

OPAQUE static int
take_steps (const char *steps)
{
  volatile int framed[64];
  framed[0] = 0;
  for (; *steps; steps++)
    if (*steps == 'c')
      framed[0] = callee (framed[0]);
    else if (*steps == 'r')
      POKE (RETURN_SLOT (), STRAY_CODE ());
  return framed[0];
}
