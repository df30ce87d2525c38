/* Marks do not count in a function's size.  */
/* { dg-options "-Os -fdump-tree-optimized" } */
struct hooks
{
  void (*open) (void), (*close) (void);
};
static void
set (struct hooks *hooks, void (*open) (void), void (*close) (void))
{
  hooks->open = open;
  hooks->close = close;
}
void
set_all (struct hooks **all, void (*open) (void), void (*close) (void))
{
  set (all[0], open, close);
  set (all[1], close, open);
  set (all[2], open, open);
}
/* { dg-final { scan-dump optimized {;; Function} 1 } } */
/* { dg-final { scan-dump optimized {__ccfi_store} 6 } } */
