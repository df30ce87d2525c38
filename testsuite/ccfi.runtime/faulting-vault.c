/* A forged entry of the table makes a check fault.  The registers then hold
   nothing of the key, even for a handler that bypasses the trampoline.  */
#include "case.h"
#include "libccfi/tags/table.h"
#include <signal.h>
#include <sys/syscall.h>

void __ccfi_load_function (void), __ccfi_load_vptr (void);
static uintptr_t slot;

static void
inspect (int number, siginfo_t *info, void *context)
{
  (void)number, (void)info;
  const mcontext_t *frame = &((ucontext_t *)context)->uc_mcontext;
  static const char zeros[32];
  CHECK (ccfi_in_vault_p (frame->gregs[REG_RIP]));
  CHECK ((uintptr_t)frame->gregs[REG_R11] >> CCFI_ADDRESS_BITS == 0);
  CHECK (!memcmp (&frame->fpregs->_xmm[13], zeros, sizeof zeros));
  _exit (0);
}

int
main (int argc, char **argv)
{
  (void)argv;
  const uintptr_t restorer_flag = 0x04000000;
  const uintptr_t action[] = { (uintptr_t)inspect, SA_SIGINFO | restorer_flag,
			       (uintptr_t)abort, 0 };
  CHECK (syscall (SYS_rt_sigaction, SIGSEGV, action, 0, 8) == 0);

  ccfi_table_place ((uintptr_t)&slot);
  size_t index = (uintptr_t)&slot / CCFI_PAGE_SIZE % (1 << CCFI_FRONT_BITS);
  ccfi_tables ()->front[index].leaf = NULL;
  __asm__ volatile ("pxor %%xmm13, %%xmm13; pxor %%xmm14, %%xmm14\n"
		    "xor %%r8d, %%r8d; call *%%rsi"
		    :
		    : "D"(&slot), "a"(main),
		      "S"(argc > 1 ? __ccfi_load_vptr : __ccfi_load_function)
		    : "memory");
  return 1;
}
