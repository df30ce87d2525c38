/* { dg-options "-fplugin-arg-ccfi-copies=typed -fdump-tree-all" } */
#include "entry.h"
void
typed (struct entry *to, struct entry *from, size_t size)
{
  memcpy (to, from, size);
}
void
untyped (void *destination, void *source, size_t size)
{
  memcpy (destination, source, size);
}
/* { dg-final { scan-dump ccfi-copies {added: __ccfi_copy \(to, from} 1 } } */
/* { dg-final { scan-dump ccfi-copies {__ccfi_copy \(destination} 0 } } */
