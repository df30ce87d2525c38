/* Assembly that uses all 16 registers runs under signals.  */
#include "pinned-key.h"
#include <ccfi.h>
#include <signal.h>
#include <sys/time.h>

/* Start the registers at 1, add STEP to each ROUNDS times, and sum them.  It
   returns 0 if it finds anything in them on entry.  */
__asm__ (".text\n"
	 "use_all: .cfi_startproc\n"
	 "xor %eax, %eax\n"
	 ".irp n, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
	 "ptest %xmm\\n, %xmm\\n; jnz 2f\n"
	 ".endr\n"
	 "mov 8(%rsp), %rsi; push %rsi; push %rsi; mov $1, %ecx\n"
	 ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
	 "movq %rcx, %xmm\\n\n"
	 ".endr\n"
	 "1:\n"
	 ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
	 "paddq 8(%rsp), %xmm\\n\n"
	 ".endr\n"
	 "dec %rdi; jnz 1b\n"
	 ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
	 "movq %xmm\\n, %rcx; add %rcx, %rax\n"
	 ".endr\n"
	 "pop %rsi; pop %rsi\n"
	 "2: ret\n"
	 ".cfi_endproc");
long use_all (long rounds, int, int, int, int, int, long step)
    __attribute__ ((ccfi_guarded));

static volatile long ticks;

static void
count (void)
{
  ticks++;
}

static void (*volatile callback) (void) = count;

static void
tick (int number)
{
  (void)number;
  uintptr_t here = (uintptr_t)__builtin_frame_address (0);
  CHECK (key_intact () && use_all (2, 0, 0, 0, 0, 0, 1) == 48);
  if (ticks % 16 == 0)
    CHECK (key_words_in (here - 2048, here + 8192) == 0);
  callback ();
}

OPAQUE static long
in_tail_position (long rounds)
{
  return use_all (rounds, 0, 0, 0, 0, 0, 3);
}

/* Whether the process has a page for execution alone.  */
static int
key_page_exists (void)
{
  char line[512];
  int found = 0;
  FILE *maps = fopen ("/proc/self/maps", "r");
  while (fgets (line, sizeof line, maps))
    found |= strstr (line, " --xp ") && !strstr (line, "vsyscall");
  (void)fclose (maps);
  return found;
}

int
main (void)
{
  volatile char room[8192];
  room[0] = 0;
  CHECK (key_page_exists () && !room[0]);
  signal (SIGALRM, tick);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 100 }, { 0, 1 } }, NULL);
  /* Short calls put the signals in the guard, and long ones in the routine. */
  while (ticks < 10000)
    {
      long rounds = ticks % 2 ? 1 : 1000;
      CHECK (in_tail_position (rounds) == 16 * (1 + 3 * rounds));
    }
  signal (SIGALRM, SIG_IGN);
  CHECK (key_intact () && key_words_in_memory () == 0);
}
