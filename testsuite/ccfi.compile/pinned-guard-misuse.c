/* { dg-options "-fplugin-arg-ccfi-abi=pinned" } */
/* Only GCC can parse this.  */
#include <ccfi.h>
#define GUARDED __attribute__ ((ccfi_guarded))
void taken (void) GUARDED; /* { dg-message "error: .*bypass the guard" } */
void (*pointer) (void) = taken;

GUARDED void
in_c (void) /* { dg-message "error: .*must be written in assembly" } */
{
}
