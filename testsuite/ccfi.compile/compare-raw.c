/* A pointer that is only compared is not checked.  */
/* { dg-options "-O0" } */
struct ops
{
  int (*run) (int);
};
int
present (struct ops *o)
{
  return o->run != 0;
}
/* { dg-final { scan-assembler {__ccfi_load} 0 } } */
