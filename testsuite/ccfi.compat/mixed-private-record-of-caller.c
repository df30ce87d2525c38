/* The caller has its own declaration of a record, as one in Python or Fortran
   does.  */
#include "case.h"
struct request
{
  int (*run) (int);
  void *data;
};
int call_from_outside (void);
int
serve (struct request *request)
{
  return request->run (1);
}
int
main (void)
{
  CHECK (call_from_outside () == 2);
}
