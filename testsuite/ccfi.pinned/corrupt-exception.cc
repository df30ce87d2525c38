/* The destructor that an exception object carries.  */
/* { dg-violation "corrupt function pointer.*exceptionDestructor" } */
#include "case.h"

struct error
{
  OPAQUE ~error ()
  {
    __asm__ volatile ("");
  }
};

static void
unwanted (void *)
{
  DIVERTED ();
}

int
main ()
{
  try
    {
      throw error ();
    }
  catch (error &caught)
    {
      /* Itanium C++ ABI, section 2.2.1.  */
      const int destructor_offset = -104;
      POKE ((char *)&caught + destructor_offset, unwanted);
    }
}
