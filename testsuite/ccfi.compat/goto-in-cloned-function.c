/* One call stores the labels, and others, for which GCC would make a clone,
   go to them.  */
/* { dg-options "-O3" } */
#include "case.h"
static void *code[8];
__attribute__ ((noinline)) static long
run (const char *source, long x)
{
  for (int i = 0; source && source[i]; i++)
    code[i] = source[i] == '+' ? &&add : source[i] == '*' ? &&twice : &&end;
  void **next = code;
  goto **next++;
add:
  x++;
  goto **next++;
twice:
  x *= 2;
  goto **next++;
end:
  return x;
}
int
main (int argc, char **argv)
{
  (void)argv;
  long sum = run ("+*+.", argc);
  for (int i = 0; i < 1000; i++)
    sum += run (NULL, i);
  CHECK (sum == 1002005);
}
