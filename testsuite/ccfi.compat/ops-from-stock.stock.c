#include "methods.h"
struct file *
open_file (void)
{
  struct file *file = malloc (sizeof *file);
  file->methods = &plain;
  return file;
}
void
get_methods (const struct methods **result)
{
  *result = &plain;
}
