/* GCC copies such an argument where no mark can follow.  */
/* Only GCC can parse this.  */
#include "entry.h"
#include <stdarg.h>
struct ops
{
  int (*run) (int);
};
OPAQUE static int
use (struct ops *ops)
{
  return ops->run (2);
}
int
main (void)
{
  volatile int size = 16;
  struct sized
  {
    int (*run) (int);
    struct ops ops;
    char text[size];
    int (*last) (int);
  } record;
  OPAQUE int call (struct sized copy)
  {
    struct ops bytes;
    memcpy (&bytes, &copy.ops, sizeof bytes);
    return copy.run (2) + copy.last (2) + use (&copy.ops) + use (&bytes);
  }
  OPAQUE int call_next (int first, ...)
  {
    va_list list;
    va_start (list, first);
    struct sized copy;
    copy = va_arg (list, struct sized);
    va_end (list);
    return copy.run (2) + use (&copy.ops);
  }
  OPAQUE struct sized fetch (void)
  {
    return record;
  }
  struct outer
  {
    long number;
    struct sized inner;
  } outer;
  OPAQUE int call_inner (struct outer copy)
  {
    return use (&copy.inner.ops);
  }
  outer.inner.ops.run = twice;
  CHECK (call_inner (outer) == 4);
  record.run = record.ops.run = record.last = twice;
  CHECK (call (record) == 16);
  CHECK (call_next (0, record) == 8);
  record = fetch ();
  CHECK (record.run (2) + use (&record.ops) == 8);
}
