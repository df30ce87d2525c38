/* ccfi_checkptr guards a data pointer.  */
/* { dg-violation "corrupt function pointer" } */
#include "case.h"
#include <ccfi.h>
static const char *shell = "/bin/false";
int
main (void)
{
  ccfi_macptr (&shell);
  ccfi_checkptr (&shell);
  POKE (&shell, "/bin/sh");
  ccfi_checkptr (&shell);
  DIVERTED ();
}
