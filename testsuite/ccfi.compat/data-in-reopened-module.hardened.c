#include <ccfi.h>
static __attribute__ ((ccfi_protected)) int ever;
static __thread __attribute__ ((ccfi_protected)) int in_this_thread;
int
log_in (void)
{
  int before = ever + in_this_thread;
  ever = in_this_thread = 1;
  return before;
}
