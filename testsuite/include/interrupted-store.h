/* Interrupts stores and copies of a callback in each way.  */
#include "entry.h"
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
enum
{
  PAGE = 4096,
  TIMEOUTS = 600
};
static struct entry *slot, saved, choices[2] = { { 0, twice }, { 1, thrice } };
static sigjmp_buf top;

OPAQUE static void
replace (int how, struct entry *from)
{
  if (how == 0)
    slot->run = from->run;
  else if (how == 1)
    *slot = *from;
  else
    memcpy (slot, from, sizeof *slot);
}
static void
save_page (int number)
{
  (void)number;
  memcpy (&saved, slot, sizeof saved);
  mprotect (slot, PAGE, PROT_READ | PROT_WRITE);
}
static void
restore_page (int number)
{
  (void)number;
  mprotect (slot, PAGE, PROT_READ | PROT_WRITE);
  memcpy (slot, &saved, sizeof saved);
}
static void
leave (int number)
{
  (void)number;
  siglongjmp (top, 1);
}

int
main (void)
{
  static volatile int timeouts;
  slot = mmap (NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
	       -1, 0);
  signal (SIGSEGV, save_page);
  for (int how = 0; how < 3; how++)
    {
      replace (how, &choices[0]);
      mprotect (slot, PAGE, PROT_READ);
      replace (how, &choices[1]);
      CHECK (slot->run (1) == 3 && HIDE (&saved)->run (1) == 2);
    }

  signal (SIGSEGV, restore_page);
  for (int how = 0; how < 3; how++)
    {
      replace (how, &choices[0]);
      mprotect (slot, PAGE, PROT_NONE);
      replace (how, &choices[1]);
      CHECK (slot->run (1) == 3);
    }

  signal (SIGSEGV, leave);
  mprotect (slot, PAGE, PROT_READ);
  for (volatile int how = 0; how < 3; how++)
    if (!sigsetjmp (top, 1))
      replace (how, &(struct entry){ 0, how % 2 ? abs : twice });
  CHECK (slot->run (1) == 3);
  mprotect (slot, PAGE, PROT_READ | PROT_WRITE);

  signal (SIGALRM, leave);
  sigsetjmp (top, 1);
  CHECK (HIDE (slot)->run (1) >= 2);
  if (++timeouts == TIMEOUTS)
    return 0;
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 0 }, { 0, 100 } }, NULL);
  for (unsigned i = 0;; i++)
    replace (timeouts % 3, &choices[i % 2]);
}
