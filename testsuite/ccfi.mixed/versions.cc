/* Built once by each version of GCC, as MODULE, and once as the program.  Each
   module uses what each other has made.  */
#include "versions.h"

#ifdef MODULE
namespace
{
struct square : shape
{
  int
  area (int side) const override
  {
    return side * side;
  }
};

int
next (int n)
{
  return n + 1;
}

void
make (parcel *p)
{
  *p = { next, &shape::area, new square };
}

int
use (const parcel *p)
{
  parcel copy;
  memcpy (&copy, p, sizeof copy);
  return copy.run (copy.object->area (2) + (copy.object->*copy.method) (3));
}
} // namespace

extern const module_table MODULE = { __GNUC__, make, use };
#else
extern const module_table gcc12, gcc13, gcc14;

/* With two arguments, it corrupts what one makes before the other uses it.  */
int
main (int argc, char **argv)
{
  const module_table *modules[] = { &gcc12, &gcc13, &gcc14 };
  int version = 12;
  for (const module_table *maker : modules)
    {
      CHECK (maker->version == version++);
      for (const module_table *user : modules)
	{
	  parcel p;
	  maker->make (&p);
	  if (argc == 3 && atoi (argv[1]) == maker->version
	      && atoi (argv[2]) == user->version)
	    POKE (&p.run, STRAY_CODE ());
	  CHECK (user->use (&p) == 14);
	}
    }
}
#endif
