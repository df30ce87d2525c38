/* Another thread may call an object that its base has published.  So each
   vtable pointer that is still stored is signed, whatever GCC removes.  */
/* { dg-options "-O2 -fno-tree-dse -fdump-tree-optimized" } */
void publish (void *);
struct Base
{
  Base ()
  {
    publish (this);
  }
  virtual void run ();
};
struct Middle : Base
{
  int number = 1;
  void run () override;
};
struct Top : Middle
{
  void run () override;
};
Base *
make ()
{
  return new Top;
}
/* { dg-final { scan-dump optimized {__ccfi_store} 2 } } */
/* { dg-final { scan-dump optimized {_vptr\.Base =} 2 } } */
