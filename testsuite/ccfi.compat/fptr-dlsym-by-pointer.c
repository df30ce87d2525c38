/* dlsym is itself called through a pointer, as SQLite does.  */
#include "case.h"
#include <dlfcn.h>
void *(*look_up) (void *, const char *) = dlsym;
int
main (void)
{
  return (int)((long (*) (const char *)) (*HIDE (&look_up)) (RTLD_DEFAULT,
							     "a64l")) ("");
}
