/* libgomp copies a record for a region that runs on the host.
   Only for abi=sysv.  */
/* { dg-options "-fopenmp" } */
struct entry
{
  int (*f) (int);
  long k;
};
static int
id (int x)
{
  return x;
}
int
main (void)
{
  struct entry e = { id, 1 };
#pragma omp target firstprivate(e)
  e.f (1);
  return 0;
}
