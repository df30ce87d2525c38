/* A structure that never leaves its function needs no tags, and the call
   through it is inlined.  Nor does a word that is read by memcpy.  */
/* { dg-options "-O2 -fdump-tree-all" } */
#include <string.h>
struct ops
{
  int bias;
  int (*run) (int);
};
static int
twice (int n)
{
  return 2 * n;
}
static int
apply (struct ops o, int n)
{
  return o.run (n) + o.bias;
}
int
local (int n)
{
  struct ops o = { 1, twice };
  return apply (o, n);
}
long
read_word (const char *bytes)
{
  long word;
  memcpy (&word, bytes, sizeof word);
  return word;
}
/* { dg-final { scan-dump ccfi-mark {added: [^\n]*__ccfi_load_function} } } */
/* { dg-final { scan-dump optimized {__ccfi_|twice \(} 0 } } */
