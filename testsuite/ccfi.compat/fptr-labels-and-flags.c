/* Slots that hold no function: the labels of a threaded interpreter, a flag in
   a callback's low bit, and a second entry that only assembly jumps to.  */
#include "case.h"
typedef int (*handler) (int);
struct instruction
{
  handler run;
  int operand;
};
OPAQUE static void
emit (struct instruction *i, handler run, int operand)
{
  i->run = run;
  i->operand = operand;
}

OPAQUE static int
interpret (void)
{
  struct instruction code[3], *pc = code;
  int sum = 0;
  emit (&code[0], (handler) && add, 40);
  emit (&code[1], (handler) && add, 2);
  emit (&code[2], (handler) && stop, 0);
  goto *(void *)pc->run;
add:
  sum += pc++->operand;
  goto *(void *)pc->run;
stop:
  return sum;
}

__attribute__ ((aligned (16))) static int
twice (int n)
{
  return 2 * n;
}
OPAQUE static int
call_if_flagged (struct instruction *i)
{
  uintptr_t bits = (uintptr_t)i->run;
  return bits & 1 ? ((handler)(bits - 1)) (i->operand) : 0;
}

int two_entries (int n), jump_through (struct instruction *i);
__asm__ (".pushsection .text\n.globl two_entries, jump_through\n"
	 "two_entries: .cfi_startproc; ud2; mov $7, %eax; ret; .cfi_endproc\n"
	 "jump_through: jmp *(%rdi)\n.popsection");
OPAQUE static void
copy (struct instruction *to, struct instruction *from)
{
  to->run = from->run;
}

int
main (void)
{
  CHECK (interpret () == 42);
  struct instruction a, b;
  emit (&a, (handler)((uintptr_t)HIDE (twice) | 1), 21);
  CHECK (call_if_flagged (&a) == 42);
  emit (&a, (handler)((uintptr_t)HIDE (two_entries) + 2), 0);
  copy (&b, &a);
  CHECK (jump_through (&b) == 7);
}
