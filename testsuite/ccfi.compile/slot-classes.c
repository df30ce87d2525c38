/* The class is in bits 20 to 22 of the access, beside the function domain and
   the hash of int (int), which is frozen.  */
/* { dg-options "-fdump-tree-all" } */
#include "library.h"
#include "ops.h"
struct mine
{
  int (*run) (int);
};
union any
{
  int (*run) (int);
  long bits;
};
int
from_source (struct mine *m)
{
  return m->run (1);
}
int
from_package (struct ops *o)
{
  return o->run (1);
}
int
from_installed (struct stream *s)
{
  return s->run (1);
}
int
from_union (union any *u)
{
  return u->run (1);
}
/* { dg-final { scan-dump ccfi-mark {added: [^\n]*, 197385, &"mine.run"} 1 } } */
/* { dg-final { scan-dump ccfi-mark {added: [^\n]*, 1245961, &"ops.run"} 1 } } */
/* { dg-final { scan-dump ccfi-mark {added: [^\n]*, 2294537, &"stream.run"} 1 } } */
/* { dg-final { scan-dump ccfi-settle {added: [^\n]*__ccfi_callable} 1 } } */
