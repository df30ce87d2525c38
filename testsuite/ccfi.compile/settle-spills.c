/* An argument gets the loose check, and what waits across a call a seal.  */
/* { dg-options "-O2 -fdump-tree-all" } */
struct ops
{
  int (*run) (int);
};
void pause_here (void);
int
direct (struct ops *o)
{
  return o->run (1);
}
int
argument (int (*run) (int))
{
  return run (1);
}
int
later (struct ops *o)
{
  int (*run) (int) = o->run;
  pause_here ();
  return run (1);
}
/* { dg-final { scan-dump ccfi-settle {added: [^\n]*__ccfi_callable} 1 } } */
/* { dg-final { scan-dump ccfi-settle {added: [^\n]*__ccfi_seal} 1 } } */
/* { dg-final { scan-dump ccfi-settle {added: [^\n]*__ccfi_unseal} 1 } } */
