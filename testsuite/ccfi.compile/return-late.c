/* The tests that include this header do get a late signing.  */
/* { dg-options "-O2" } */
#include "late-signing.h"
int (*keep) (const char *) = take_steps;
/* { dg-final { scan-assembler "__ccfi_sysv_late_sign_return" 1 } } */
/* { dg-final { scan-assembler "__ccfi_sysv_sign_return" 0 } } */
