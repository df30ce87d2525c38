/* Two tables of one type, each with valid functions.  */
#ifndef METHODS_H
#define METHODS_H
#include "case.h"
struct methods
{
  int version;
  const char *name;
  int (*run) (int);
};
struct file
{
  char name[8];
  const struct methods *methods;
};
OPAQUE static int
wanted (int n)
{
  return n + 1;
}
OPAQUE static int
unwanted (int n)
{
  DIVERTED ();
  return n;
}
static const struct methods plain = { 1, "plain", wanted };
static const struct methods privileged = { 1, "privileged", unwanted };
OPAQUE static int
run_file (const struct file *file)
{
  return file->methods->run (1);
}
#endif
