/* It is built without "ops".  */
#include "methods.h"

struct file spare = { "", &plain };

struct file *
open_file (void)
{
  struct file *file = malloc (sizeof *file);
  file->methods = &plain;
  return file;
}

void
copy_file (struct file *to, const struct file *from)
{
  *to = *from;
}
