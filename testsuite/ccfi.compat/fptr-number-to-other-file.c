/* A callback is checked as it goes to another file.  That file still sees one
   that is no function as it was.  */
#include "case.h"
uintptr_t number_of (void (*) (void));
int
main (void)
{
  uintptr_t number = STRAY_CODE ();
  CHECK (number_of ((void (*) (void))number) == number);
}
