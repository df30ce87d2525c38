/* A host that isolates a hardened plug-in with dlmopen, and hands it a record
 * with a callback.  */
#include "mixed-dlmopen-record.h"
#include "case.h"
#include <dlfcn.h>
static int
twice (int n)
{
  return 2 * n;
}
int
main (void)
{
  void *module = dlmopen (LM_ID_NEWLM, "./libcase.so", RTLD_NOW);
  CHECK (module);
  struct record r = { twice };
  CHECK (((int (*) (struct record *))dlsym (module, "use")) (&r) == 42);
}
