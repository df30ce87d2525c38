/* Leaves and early exits that leave few registers for the copy, or none.  */
#include "case.h"
#include "vectors.h"
#define GENERAL "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11"
/* "or $-1, %r11; mov %r11, %r10".  As text it would make its function no
   leaf.  */
#define SPOIL(...)                                                   \
  __asm__ volatile (".byte 0x49, 0x83, 0xcb, 0xff, 0x4d, 0x89, 0xda" \
		    :                                                \
		    :                                                \
		    : __VA_ARGS__)
OPAQUE static long
no_general (long n)
{
  SPOIL (GENERAL);
  return n + 1;
}
OPAQUE static long
none (long n)
{
  volatile long in_red_zone = n;
  SPOIL (GENERAL, SPARE_VECTORS);
  __asm__ volatile ("pcmpeqd %%" LAST_VECTOR ", %%" LAST_VECTOR
		    :
		    :
		    : LAST_VECTOR);
  return in_red_zone + 1;
}
OPAQUE static long
early_exit (long n)
{
  __asm__ volatile ("pcmpeqd %%" LAST_VECTOR ", %%" LAST_VECTOR
		    :
		    :
		    : LAST_VECTOR);
  return n ? n : getpid () + no_general (n);
}
OPAQUE static long
sum (long a, long b, long c, long d, long e, long f, ...)
{
  return a + b + c + d + e + f;
}
static long (*volatile variadic) (long, long, long, long, long, long, ...)
    = sum;
OPAQUE static long
full_tail_call (long a, long b, long c, long d, long e, long f)
{
  return __builtin_call_with_static_chain (variadic (a, b, c, d, e, f, 1.0),
					   &variadic);
}
OPAQUE __attribute__ ((ms_abi)) static long
windows_leaf (long n)
{
  SPOIL (GENERAL, SPARE_VECTORS);
  return n + 1;
}
OPAQUE __attribute__ ((ms_abi)) static double
windows (double x)
{
#ifdef __CCFI_PINNED__
  double kept = x;
#else
  register double kept __asm__ ("xmm15") = x;
#endif
  __asm__ volatile ("" : "+x"(kept));
  double n = (double)windows_leaf (1);
  __asm__ volatile ("" : "+x"(kept));
  return kept + n;
}
OPAQUE __attribute__ ((target ("general-regs-only"))) static long
integer_only (long n)
{
  return none (n) + 1;
}
OPAQUE static long
huge_frame (long n)
{
  volatile char room[300000];
  room[n] = 1;
  return none (room[n]);
}
int
main (void)
{
  CHECK (no_general (1) == 2 && none (2) == 3 && early_exit (4) == 4
	 && early_exit (0));
  CHECK (full_tail_call (1, 2, 3, 4, 5, 6) == 21);
  CHECK (windows (0.5) == 2.5 && integer_only (1) == 3 && huge_frame (7) == 2);
}
