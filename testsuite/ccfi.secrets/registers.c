/* A gate leaves nothing in a register but its result.  */
#include "secrets.h"

static unsigned char key[KEY_SIZE] SECRET;
static unsigned char state[16384] __attribute__ ((aligned (64)));
static uint64_t scratch[9];

GATE static void
prepare (void)
{
  make_key (key);
}

/* Its result has no use for the upper half of rax.  */
GATE static int
scatter (int level)
{
  int result;
  const void *source = key;
  __asm__ volatile (
      ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
      "movdqu (%%rdi), %%xmm\\n\n.endr\n"
      "movq (%%rdi), %%mm0; movq %%mm0, %%mm7; emms\n"
      "cmp $1, %%esi; jb 1f\n"
      ".irp n, 0,1,7,15\nvbroadcastsd (%%rdi), %%ymm\\n\n.endr\n"
      "je 1f\n"
      ".irp n, 0,1,15,16,23,31\nvbroadcastsd (%%rdi), %%zmm\\n\n.endr\n"
      "kmovq (%%rdi), %%k1; kmovq (%%rdi), %%k7\n"
      "1: .irp name, rax,rcx,rdx,rsi,r8,r9,r10,r11,rdi\n"
      "mov (%%rdi), %%\\name\n.endr"
      : "=a"(result), "+S"(level), "+D"(source)
      :
      : "rcx", "rdx", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3",
	"xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
	"xmm12", "xmm13", "xmm14", "xmm15", "memory");
  return result;
}

int
main (void)
{
  int level = !!__builtin_cpu_supports ("avx")
	      + !!__builtin_cpu_supports ("avx512bw");
  prepare ();
  int (*gate) (int) = HIDE (scatter);
  uint64_t *next = scratch;
  register void *area __asm__ ("r13") = state;
  __asm__ volatile ("mov %%rsp, %%r12; sub $128, %%rsp; and $-16, %%rsp\n"
		    "call *%%rax; mov %%r12, %%rsp\n"
		    ".irp name, rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11\n"
		    "mov %%\\name, (%%rbx); add $8, %%rbx\n.endr\n"
		    "mov $0xff, %%eax; xor %%edx, %%edx; xsave (%%r13)"
		    : "+a"(gate), "+D"(level), "+b"(next)
		    : "r"(area)
		    : "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "r12",
		      "memory");
  CHECK ((unsigned char)scratch[0] == key_byte (0));
  CHECK_HIDDEN (holds_key (scratch, sizeof scratch));
  CHECK_HIDDEN (holds_key (state, sizeof state));
  return 0;
}
