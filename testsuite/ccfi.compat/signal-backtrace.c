/* One frame lies between a handler and the code that it has interrupted, as in
   a stock program.  It is a signal's, with the context above it.  */
#include "case.h"
#include <signal.h>
#include <unwind.h>

static uintptr_t places[8];
static int exact[8];
static volatile int depth;
static volatile uintptr_t interrupted;

static _Unwind_Reason_Code
note (struct _Unwind_Context *frame, void *unused)
{
  (void)unused;
  places[depth] = _Unwind_GetIPInfo (frame, &exact[depth]);
  return ++depth < 8 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void
handler (int number, siginfo_t *info, void *context)
{
  (void)number, (void)info;
  CHECK (context == __builtin_dwarf_cfa ());
  _Unwind_Backtrace (note, 0);
  interrupted = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

int
main (void)
{
  sigaction (
      SIGUSR1,
      &(struct sigaction){ .sa_sigaction = handler, .sa_flags = SA_SIGINFO },
      0);
  CHECK (!raise (SIGUSR1));
  CHECK (depth > 4 && places[2] == interrupted && exact[2]);
}
