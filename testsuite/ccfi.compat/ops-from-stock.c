/* Stock code makes, fills and copies objects with tables.  */
/* { dg-options "-fplugin-arg-ccfi-protect=return,fptr,vptr,ops" } */
#include "methods.h"
struct device
{
  const struct methods *methods;
};
struct piped
{
  const struct methods *methods;
};
struct file *open_file (void);
void get_methods (const struct methods **result);
int
main (void)
{
  CHECK (run_file (open_file ()) == 2);
  struct device device;
  get_methods (&device.methods);
  CHECK (HIDE (&device)->methods->run (1) == 2);

  int ends[2];
  struct piped sent = { &plain }, received;
  CHECK (!pipe (ends) && write (ends[1], &sent, sizeof sent) > 0);
  CHECK (read (ends[0], &received, sizeof received) > 0);
  CHECK (HIDE (&received)->methods->run (1) == 2);
}
