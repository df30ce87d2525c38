/* Only a function with over a thousand marks goes without the scheduler.  */
/* { dg-options "-O2 -fdump-rtl-sched2" } */
void work (void);

void
few (void (**slots) (void))
{
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++)
    slots[i] = work;
}

void
many (void (**slots) (void))
{
#pragma GCC unroll 1024
  for (int i = 0; i < 1024; i++)
    slots[i] = work;
}
/* { dg-final { scan-dump sched2 "Function few" 1 } } */
/* { dg-final { scan-dump sched2 "Function many" 0 } } */
/* { dg-final { scan-assembler "__ccfi_store" 1028 } } */
