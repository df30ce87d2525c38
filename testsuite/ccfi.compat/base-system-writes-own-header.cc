// libstdc++ fills a structure that the program declares itself, as libunwind
// does.  Only for abi=sysv.
#include "case.h"
#include <cstdint>
struct header
{
  std::uint64_t kind;
  void (*cleanup) (int, header *);
}; // the Itanium ABI's layout, declared by the package itself
extern "C" void
_Unwind_DeleteException (header *e)
{
  if (e->cleanup)
    e->cleanup (1, e);
}
int
main ()
{
  try
    {
      throw 1;
    }
  catch (int thrown)
    {
      CHECK (thrown == 1);
    }
}
