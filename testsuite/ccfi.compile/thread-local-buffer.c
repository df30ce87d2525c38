/* A thread's buffer is searched for callbacks once, and not for a number.  */
/* { dg-options "-O2" } */
struct output
{
  void (*flush) (struct output *);
  unsigned long used;
  char bytes[4096];
};
extern __thread struct output output;

void
put (char c)
{
  output.bytes[output.used++] = c;
}

struct output *
current (void)
{
  return &output;
}
/* { dg-final { scan-assembler {__ccfi_adopt_thread_local} 1 } } */
/* { dg-final { scan-assembler {__ccfi_adopt_once} 1 } } */
