/* The tests that include this header do get a late signing.  */
/* { dg-options "-O2" } */
#include "late-signing.h"
int (*keep) (const char *) = take_steps;
/* { dg-final { scan-assembler "__ccfi_sysv_late_sign" 1 } } */
/* { dg-final { scan-assembler "__ccfi_sysv_(first_)?sign" 0 } } */
