/* The vtable pointer stays in a register across the store, and so is checked
   once.  Across a call it may be spilled, and is checked again.  */
/* { dg-options "-O2" } */
struct base
{
  int count;
};
struct derived : virtual base
{
  virtual int run ();
};
__attribute__ ((const)) int pause_here ();
int
across_store (derived *object)
{
  object->count = 1;
  return object->run ();
}
int
across_call (derived *object)
{
  int count = object->count;
  object->count = count + pause_here ();
  return object->run ();
}
/* { dg-final { scan-assembler "__ccfi_load_vptr" 3 } } */
