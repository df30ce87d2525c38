/* The thread's rseq area names the vault as a restartable sequence.  No signal
   may then carry the vault's registers to the abort handler.  Other code's
   sequences must still be aborted.  */
#include "vault.h"
#include <signal.h>
#include <sys/rseq.h>
void __ccfi_sysv_sign_return (void);
extern char aborted[], spin[], spin_end[];
volatile long aborts_with_secret, aborts;
static volatile int ticks;

__asm__ (".pushsection .text; .long 0x53053053\n"
	 "aborted: incq aborts(%rip); test %r11, %r11; jz 1f\n"
	 "incq aborts_with_secret(%rip); 1: ret\n"
	 "spin: mov $1000, %r10d; 2: dec %r10d; jnz 2b; spin_end: ret\n"
	 ".popsection");

static void
tick (int number)
{
  (void)number;
  ticks++;
}

static void
interrupt (const void *code, uintptr_t start, size_t size)
{
  static struct rseq_cs section;
  section = (struct rseq_cs){ .start_ip = start,
			      .post_commit_offset = size,
			      .abort_ip = (uintptr_t)aborted };
  struct rseq *area
      = (void *)((char *)__builtin_thread_pointer () + __rseq_offset);
  for (ticks = 0; ticks < 500;)
    {
      POKE (&area->rseq_cs, &section);
      __asm__ volatile ("sub $128, %%rsp; xor %%r11d, %%r11d; call *%0\n"
			"add $128, %%rsp" ::"r"(code)
			: "r10", "r11", "xmm13", "xmm14", "cc");
    }
  POKE (&area->rseq_cs, 0);
}

int
main (void)
{
  signal (SIGALRM, tick);
  ualarm (100, 100);
  interrupt (__ccfi_sysv_sign_return, VAULT, 4096);
  CHECK (!aborts_with_secret);
  aborts = 0;
  interrupt (spin, (uintptr_t)spin, spin_end - spin);
  CHECK (aborts || !__rseq_size);
}
