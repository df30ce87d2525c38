/* Running the program's seccomp filters before the kernel does.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/filters.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <string.h>

/* Each filter follows an instruction whose operand is its length.  One that
   does not fit stays unknown.  */
static struct sock_filter copies[2 * BPF_MAXINSNS];
static size_t copies_used;

void
ccfi_note_filter (const struct sock_fprog *filter)
{
  size_t length = filter->len;
  if (!filter->filter || !length || length > BPF_MAXINSNS)
    return;
  size_t at = __atomic_fetch_add (&copies_used, length + 1, __ATOMIC_RELAXED);
  if (at + length >= ARRAY_LENGTH (copies))
    return;
  memcpy (&copies[at + 1], filter->filter, length * sizeof *copies);
  __atomic_store_n (&copies[at].k, length, __ATOMIC_RELEASE);
}

static uint32_t
calculate (unsigned operation, uint32_t a, uint32_t b)
{
  switch (operation)
    {
    case BPF_ADD:
      return a + b;
    case BPF_SUB:
      return a - b;
    case BPF_MUL:
      return a * b;
    case BPF_DIV:
      return b ? a / b : 0;
    case BPF_OR:
      return a | b;
    case BPF_AND:
      return a & b;
    case BPF_XOR:
      return a ^ b;
    case BPF_LSH:
      return a << b % 32;
    case BPF_RSH:
      return a >> b % 32;
    default:
      return -a;
    }
}

/* Return the number of instructions that the jump STEP skips.  */
static uint32_t
distance (const struct sock_filter *step, uint32_t a, uint32_t b)
{
  switch (BPF_OP (step->code))
    {
    case BPF_JEQ:
      return a == b ? step->jt : step->jf;
    case BPF_JGT:
      return a > b ? step->jt : step->jf;
    case BPF_JGE:
      return a >= b ? step->jt : step->jf;
    case BPF_JSET:
      return a & b ? step->jt : step->jf;
    default:
      return step->k;
    }
}

static uint32_t
load (const struct sock_filter *step, const struct seccomp_data *call,
      const uint32_t *memory)
{
  uint32_t word = step->k;
  if (BPF_MODE (step->code) == BPF_LEN)
    word = sizeof *call;
  else if (BPF_MODE (step->code) == BPF_MEM)
    word = memory[step->k % BPF_MEMWORDS];
  else if (BPF_MODE (step->code) == BPF_ABS
	   && step->k <= sizeof *call - sizeof word)
    memcpy (&word, (const char *)call + step->k, sizeof word);
  return word;
}

/* Return the verdict on CALL.  The kernel has refused a filter with none.  */
static uint32_t
run (const struct sock_filter *filter, size_t length,
     const struct seccomp_data *call)
{
  uint32_t a = 0, x = 0, memory[BPF_MEMWORDS] = { 0 };
  for (size_t at = 0; at < length; at++)
    {
      const struct sock_filter *step = &filter[at];
      uint32_t operand = BPF_SRC (step->code) == BPF_X ? x : step->k;
      switch (BPF_CLASS (step->code))
	{
	case BPF_LD:
	  a = load (step, call, memory);
	  break;
	case BPF_LDX:
	  x = load (step, call, memory);
	  break;
	case BPF_ST:
	  memory[step->k % BPF_MEMWORDS] = a;
	  break;
	case BPF_STX:
	  memory[step->k % BPF_MEMWORDS] = x;
	  break;
	case BPF_ALU:
	  a = calculate (BPF_OP (step->code), a, operand);
	  break;
	case BPF_JMP:
	  at += distance (step, a, operand);
	  break;
	case BPF_RET:
	  return BPF_RVAL (step->code) == BPF_A ? a : step->k;
	default:
	  a = x = BPF_MISCOP (step->code) == BPF_TAX ? a : x;
	}
    }
  return SECCOMP_RET_ALLOW;
}

static bool
deadly_p (uint32_t verdict)
{
  uint32_t action = verdict & SECCOMP_RET_ACTION_FULL;
  return action == SECCOMP_RET_KILL_PROCESS
	 || action == SECCOMP_RET_KILL_THREAD || action == SECCOMP_RET_TRAP;
}

bool
ccfi_filter_kills_p (const struct sock_fprog *filter, long number, long first)
{
  const struct seccomp_data call
      = { (int)number, AUDIT_ARCH_X86_64, 0, { first } };
  return filter->filter && deadly_p (run (filter->filter, filter->len, &call));
}

static bool
fatal_p (const struct seccomp_data *call)
{
  for (size_t at = 0; at < ARRAY_LENGTH (copies);)
    {
      size_t length = __atomic_load_n (&copies[at++].k, __ATOMIC_ACQUIRE);
      if (!length || length > ARRAY_LENGTH (copies) - at)
	break;
      if (deadly_p (run (&copies[at], length, call)))
	return true;
      at += length;
    }
  return false;
}

long
ccfi_try_syscall6 (long number, long a, long b, long c, long d, long e, long f)
{
  const struct seccomp_data call = { (int)number,
				     AUDIT_ARCH_X86_64,
				     (uintptr_t)ccfi_try_syscall6,
				     { a, b, c, d, e, f } };
  return fatal_p (&call) ? -EPERM : ccfi_syscall6 (number, a, b, c, d, e, f);
}
