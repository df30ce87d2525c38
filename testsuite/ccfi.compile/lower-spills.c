/* The loose check is added for an argument and after a call, and only so.  */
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
/* { dg-final { scan-dump ccfi-lower {added: [^\n]*__ccfi_callable} 2 } } */
