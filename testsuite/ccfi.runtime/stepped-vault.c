/* Code that steps itself gets through the vault.  Its handler finds no secret,
   and a change to the state that waits in the frame only makes the routine
   start again.  */
#include "trap-flag.h"
#include "vault.h"
#include <signal.h>

static volatile int steps_in_vault, step_to_spoil;

static void
inspect (int sig, siginfo_t *info, void *context)
{
  (void)sig, (void)info;
  mcontext_t *frame = &((ucontext_t *)context)->uc_mcontext;
  uintptr_t offset = frame->gregs[REG_RIP] - VAULT;
  if (offset >= 4096)
    return;
  static const char zeros[32];
  CHECK (offset % 16 == 0 && frame->gregs[REG_R11] == 0);
  CHECK (!memcmp (&frame->fpregs->_xmm[13], zeros, sizeof zeros));
  if (++steps_in_vault == step_to_spoil)
    ((char *)frame->fpregs)[416 + step_to_spoil % 48] ^= 1;
  CHECK (steps_in_vault < 10000);
}

static volatile int pairs;

static void
count_pair (int sig)
{
  pairs += sig == SIGUSR1;
}

/* Two signals then arrive together after each step.  */
static void
raise_pair (int sig, siginfo_t *info, void *context)
{
  inspect (sig, info, context);
  raise (SIGUSR1);
  raise (SIGUSR2);
}

OPAQUE static int
depth (int n)
{
  return n ? depth (n - 1) * 3 % 7 + 1 : 0;
}

static int
count_steps (int spoiled)
{
  steps_in_vault = 0;
  step_to_spoil = spoiled;
  trace (1);
  int result = depth (1);
  trace (0);
  CHECK (result == 1);
  return steps_in_vault;
}

int
main (void)
{
  sigaction (
      SIGTRAP,
      &(struct sigaction){ .sa_sigaction = inspect, .sa_flags = SA_SIGINFO },
      0);
  int plain = count_steps (0), longer = 0;
  CHECK (plain > 40);
  for (int step = 1; step <= plain; step++)
    longer += count_steps (step) > plain;
  CHECK (longer > plain * 3 / 4);

  struct sigaction action
      = { .sa_sigaction = raise_pair, .sa_flags = SA_SIGINFO };
  sigfillset (&action.sa_mask);
  sigaction (SIGTRAP, &action, 0);
  signal (SIGUSR1, count_pair);
  signal (SIGUSR2, count_pair);
  CHECK (count_steps (0) == plain && pairs > plain);
}
