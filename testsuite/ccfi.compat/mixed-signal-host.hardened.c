#include <signal.h>
volatile int library_calls;

void
ignore_for_a_while (int number)
{
  struct sigaction ignore = { .sa_handler = SIG_IGN }, old;
  sigaction (number, &ignore, &old);
  sigaction (number, &old, 0);
}

static void
count (int number)
{
  (void)number;
  library_calls++;
}

void
count_in_library (int number)
{
  signal (number, count);
}
