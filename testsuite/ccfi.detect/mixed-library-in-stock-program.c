/* A hardened library keeps its protection inside a stock program.  */
/* { dg-violation "corrupt function pointer" } */
int library_entry (void);
int
main (void)
{
  return library_entry ();
}
