/* Each way in <ccfi.h> of settling a copy that is made by hand.  */
#include "entry.h"
#include <ccfi.h>
typedef int (*loose_callback) (int) __attribute__ ((ccfi_loose));
struct __attribute__ ((ccfi_loose)) by_type
{
  struct entry inner;
};
struct by_field
{
  int (*run) (int) __attribute__ ((ccfi_loose));
  loose_callback other;
};
static int (*by_variable) (int) __attribute__ ((ccfi_loose));
OPAQUE static void
by_hand (void *to, const void *from, size_t size)
{
  for (size_t i = 0; i < size; i++)
    ((volatile char *)to)[i] = ((const char *)from)[i];
}
__attribute__ ((no_ccfi)) static int
unchecked (struct entry *e, struct entry *out)
{
  out->run = e->run;
  return e->run (1);
}
int
main (void)
{
  struct by_type t;
  struct by_field f;
  struct entry e, stored, copied;
  by_hand (&t, &ENTRY (1), sizeof t);
  by_hand (&f, (int (*[]) (int)){ twice, thrice }, sizeof f);
  by_hand (&by_variable, &f.run, sizeof by_variable);
  CHECK (t.inner.run (1) + f.run (1) + f.other (1) + by_variable (1) == 10);
  by_hand (&e, &ENTRY (1), sizeof e);
  CHECK (unchecked (&e, &stored) == 3 && HIDE (&stored)->run (1) == 3);
  ccfi_macptr (&e.run);
  ccfi_checkptr (&e.run);
  ccfi_memcpy (&copied, &e, sizeof e);
  CHECK_ENTRY (*HIDE (&copied));
}
