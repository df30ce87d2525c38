/* Computed gotos by tables, by differences, and into generated code.
   Only GCC can parse this.  */
#include "case.h"
#include <sys/mman.h>

OPAQUE static int
by_differences (const char *code)
{
  static const int steps[]
      = { 0, &&twice - &&end, &&also_twice - &&end, &&rarely - &&end };
  int sum = 1;
  goto *(&&end + steps[(int)*code++]);
twice:
also_twice:
  sum *= 2;
  goto *(&&end + steps[(int)*code++]);
rarely:
  __attribute__ ((cold));
  sum += getpid () > 0;
  goto *(&&end + steps[(int)*code++]);
end:
  return sum;
}

/* A leaf, whose locals are below the stack pointer.  CODE gets a jump back. */
OPAQUE static long
by_generated_code (unsigned char *code, int direct, double factor)
{
  volatile long locals[4] = { 1, 2, 3, 4 };
  *(void **)(code + 6) = &&back;
  void *volatile target = direct ? &&end : (void *)code;
  goto *target;
back:
  locals[0] += 10;
end:
  return (long)(factor
		* (double)(locals[0] + locals[1] + locals[2] + locals[3]));
}

int
main (void)
{
  CHECK (by_differences ("\1\3\2") == 6);
  unsigned char *code = mmap (NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK (code != MAP_FAILED);
  code[0] = 0xff, code[1] = 0x25; /* jmp *0(%rip) */
  CHECK (by_generated_code (code, 1, 2) == 20);
  CHECK (by_generated_code (code, 0, 2) == 40);
}
