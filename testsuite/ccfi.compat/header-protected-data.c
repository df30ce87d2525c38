/* Protected scalars of each size share words, and are cleared, copied, passed
   and moved.  */
#include "case.h"
#include <ccfi.h>
#define PROTECTED __attribute__ ((ccfi_protected))
struct account
{
  _Bool admin PROTECTED;
  signed char level PROTECTED;
  short plain;
  int id PROTECTED;
  long balance PROTECTED;
  double rate PROTECTED;
  const char *home PROTECTED;
  unsigned char rights[3] PROTECTED;
};
struct flag
{
  int on PROTECTED;
};
static const struct account initial
    = { 1, -2, 3, 4, -5, 0.5, "home", { 6, 0, 7 } };
static int counter PROTECTED, limit PROTECTED = 9;
static char role[8] PROTECTED = "guest";
static _Thread_local int depth PROTECTED = 2;
OPAQUE static void
check (const struct account *a)
{
  CHECK (a->admin && a->level == -2 && a->id == 4 && a->balance == -5
	 && a->rate == 0.5);
  CHECK (*a->home == 'h' && a->rights[0] + a->rights[1] + a->rights[2] == 13);
}
OPAQUE static void
check_clear (const struct account *a)
{
  CHECK (!a->admin && !a->id && !a->balance && !a->rights[2]);
}
OPAQUE static struct account
relay (struct account a)
{
  check (&a);
  a.id++;
  a.id--;
  return a;
}
OPAQUE static struct flag
flip (struct flag f)
{
  f.on = !f.on;
  return f;
}
int
main (int argc, char **argv)
{
  (void)argv;
  int local PROTECTED = argc;
  for (; counter < limit; counter++)
    local += depth;
  CHECK (local == 19 && role[argc] == 'u' && !role[argc + 5]);
  struct account *a = calloc (2, sizeof *a), b;
  check_clear (a);
  a[0] = relay (*HIDE (&initial));
  memcpy (&a[1], a, sizeof *a);
  a = realloc (a, 1 << 20);
  check (&a[1]);
  b = a[0];
  check (&b);
  memset (a, 0, sizeof *a);
  check_clear (a);
  b = (struct account){ 0 };
  check_clear (&b);
  a[1] = b;
  check_clear (&a[1]);
  struct flag f = flip ((struct flag){ 0 }), g;
  memcpy (&g, HIDE (&f), sizeof g);
  CHECK (HIDE (&g)->on);
}
