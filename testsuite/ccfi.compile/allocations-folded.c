/* The optimisers still know free and realloc, and the calls stay direct.  */
/* { dg-options "-O2" } */
#include <stdlib.h>
int
unused_block (int n)
{
  int *block = realloc (0, sizeof n);
  *block = n;
  n = *block;
  free (block);
  free (0);
  return n;
}
void *
grown (void *block)
{
  block = realloc (block, 40);
  if (block && __builtin_object_size (block, 0) != 40)
    abort ();
  return block;
}
/* { dg-final { scan-assembler {malloc|free|abort|__ccfi_drop} 0 } } */
/* { dg-final { scan-assembler {call\trealloc} 1 } } */
