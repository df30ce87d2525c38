// What victims.cc and writer.cc share.
#include "case.h"

struct task
{
  long number;
  int (*run) (int);
};

struct shape
{
  virtual int run (int n);
  virtual ~shape () = default;
};

void fill_task (task *to);
void copy_task (task *to, const task *from);
shape *make_square ();
