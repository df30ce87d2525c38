// What is left unchecked is still signed, for the objects that do check.
/* { dg-options "-O2 -fplugin-arg-ccfi-protect=vptr" } */
struct Base
{
  virtual int run ();
};
int
call (Base *object, int (**f) ())
{
  f[1] = f[0];
  return (*f) () + object->run ();
}
/* { dg-final { scan-assembler {__ccfi_load_vptr} 1 } } */
/* { dg-final { scan-assembler {__ccfi_store@} 1 } } */
/* { dg-final { scan-assembler {__ccfi_load_function|_return@} 0 } } */
