/* A handler on the smallest alternate stack takes the slow paths.  */
#include "smallest-stack.h"

static int
twice (int n)
{
  return 2 * n;
}

static union
{
  int (*run) (int);
  long word;
} hook;

static struct entry
{
  int (*run) (int);
} *fresh, *copy;

static int
thrice (int n)
{
  return 3 * n;
}

OPAQUE static int
by_value (struct entry entry)
{
  return entry.run (1);
}

static volatile int result;

static void
handler (int number)
{
  (void)number;
  fresh->run = HIDE (&hook)->run;
  *HIDE (copy) = *HIDE (fresh);
  result += HIDE (copy)->run (1) + by_value ((struct entry){ thrice });
}

int
main (void)
{
  const size_t page = 4096;
  hook.word = (long)twice;
  char *pages = mmap (0, 1 << 20, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK (pages != MAP_FAILED);
  fresh = (struct entry *)(pages + 100 * page);
  copy = (struct entry *)(pages + 200 * page);
  handle_on_smallest_stack (SIGUSR1, handler);
  CHECK (!raise (SIGUSR1) && !raise (SIGUSR1) && result == 10);
}
