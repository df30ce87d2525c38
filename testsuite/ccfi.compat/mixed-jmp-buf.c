/* Hardened and stock code jump to each other's buffers, also by way of a copy
   and of a pointer to longjmp.  */
/* { dg-options "-D_FORTIFY_SOURCE=2" } */
#include "case.h"
#include <setjmp.h>
#include <signal.h>
int stock_catch (jmp_buf buffer, void (*body) (void));
void stock_throw (jmp_buf buffer);
static jmp_buf buffer, copy;
static void (*volatile jump) (jmp_buf, int) = longjmp;

static void
throw_directly (void)
{
  longjmp (buffer, 3);
}
static void
throw_by_pointer (void)
{
  jump (buffer, 4);
}
static int
blocked (void)
{
  sigset_t now;
  sigprocmask (SIG_BLOCK, NULL, &now);
  return sigismember (&now, SIGUSR1);
}
int
main (void)
{
  if (!setjmp (buffer))
    stock_throw (buffer);
  /* The buffer now has a stale tag.  */
  CHECK (stock_catch (buffer, throw_directly) == 3);
  CHECK (stock_catch (buffer, throw_by_pointer) == 4);
  if (!setjmp (buffer))
    throw_by_pointer ();
  if (!sigsetjmp (buffer, 1))
    {
      sigset_t all;
      sigfillset (&all);
      sigprocmask (SIG_BLOCK, &all, NULL);
      siglongjmp (memcpy (copy, buffer, sizeof copy), 1);
    }
  CHECK (!blocked ());
}
