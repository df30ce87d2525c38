/* Nothing may precede a call that returns twice.  */
/* { dg-options "-O2" } */
typedef void (*callback) (void);
void other (void);
__attribute__ ((returns_twice)) int takes_callback (callback);
__attribute__ ((returns_twice)) int takes_pointer (void *);
void
both (callback run)
{
  other ();
  takes_callback (run);
  takes_pointer (run);
  other ();
}
/* { dg-final { scan-assembler {call\ttakes_} 2 } } */
