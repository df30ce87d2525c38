/* The tag table is writable, but a tag is worthless at another address.  */
/* { dg-violation "corrupt function pointer" } */
#include "ops.h"
#include "tag-table.h"
int
main (void)
{
  struct ops o;
  fill (&o);
  POKE (&o.run, UNWANTED ());
  copy_tag (&o.run, &decoy.run);
  return o.run (1) != 2;
}
