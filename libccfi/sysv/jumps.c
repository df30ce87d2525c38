/* Signing and checking the jmp_buf of a stock glibc.  The tag is in the last
   word of the saved signal mask, which libc never uses.  It is not bound to
   the buffer's address, since programs copy these.
   SPDX-License-Identifier: MIT  */

#include "libccfi/sysv/jumps.h"

#include "libccfi/loose/callable.h"
#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/functions.h"
#include "libccfi/modules/origin.h"
#include "libccfi/report/report.h"
#include "libccfi/support/hashes.h"
#include "libccfi/support/spare-stack.h"
#include "libccfi/sysv/secrets/gates.h"
#include "libccfi/tags/facts.h"

#include <string.h>

enum
{
  SAVED_RBP = 1,
  SAVED_RSP = 6,
  SAVED_RIP = 7,
  TAG_WORD = sizeof (__sigset_t) / sizeof (unsigned long) - 1,
  POINTER_GUARD = 0x30, /* In the thread control block.  */
  MANGLING_ROTATION = 17,
  RECENT_BITS = 6
};

static struct ccfi_block
jump_block (uintptr_t rip, uintptr_t rsp, uintptr_t rbp)
{
  return ccfi_fact (CCFI_CLAIM_JUMP_FRAME, rbp,
		    ccfi_mac (ccfi_fact (CCFI_CLAIM_JUMP_PLACE, rip, rsp)));
}

/* Shells and interpreters call setjmp again and again from one frame.  No
   check reads this cache, so it needs no protection.  Each register is masked
   with the tag, so that an entry which two threads have written fits nobody.
 */
static volatile struct
{
  _Alignas (32) uint64_t tag;
  uint64_t rip, rsp, rbp;
} recent_tags[1 << RECENT_BITS];

static uint64_t
tag_of (uintptr_t rip, uintptr_t rsp, uintptr_t rbp)
{
  __auto_type entry
      = &recent_tags[ccfi_function_index (rip + rsp, RECENT_BITS)];
  uint64_t tag = entry->tag;
  if ((entry->rip ^ rip) == tag && (entry->rsp ^ rsp) == tag
      && (entry->rbp ^ rbp) == tag)
    return tag;

  tag = ccfi_mac (jump_block (rip, rsp, rbp));
  /* Before start-up the key is a placeholder.  */
  if (ccfi_checking_p ())
    {
      entry->tag = tag;
      entry->rip = rip ^ tag;
      entry->rsp = rsp ^ tag;
      entry->rbp = rbp ^ tag;
    }
  return tag;
}

void
ccfi_sign_jump (jmp_buf buffer, uintptr_t rip, uintptr_t rsp, uintptr_t rbp)
{
  buffer->__saved_mask.__val[TAG_WORD] = tag_of (rip, rsp, rbp);
}

/* Return what longjmp will make of a saved register.  The guard is writable,
   so the tag must cover the outcome and not the stored word.  */
static uintptr_t
demangled (jmp_buf buffer, int index)
{
  uintptr_t word = (uintptr_t)buffer->__jmpbuf[index];
  return (word >> MANGLING_ROTATION | word << (64 - MANGLING_ROTATION))
	 ^ *(const __seg_fs uintptr_t *)POINTER_GUARD;
}

/* Whether the word at PLACE, in MODULE, is one of libc's setjmps.  */
static bool
imports_setjmp_p (const struct ccfi_module *module, uintptr_t place)
{
  const char *name = ccfi_import_at (module, place);
  return name && strstr (name, "setjmp");
}

static bool
setjmp_p (const struct ccfi_module *module, uintptr_t function)
{
  return function == (uintptr_t)__sigsetjmp || function == (uintptr_t)_setjmp
	 || function == (uintptr_t)(setjmp)
	 || (ccfi_module_rights (module, function) & PF_X
	     && imports_setjmp_p (module, ccfi_linkage_word (function)));
}

static bool
setjmp_name_p (const char *name, void *data)
{
  (void)data;
  return strstr (name, "setjmp") != NULL;
}

/* Whether the code from START to END may put setjmp's address in a register:
   it loads that from the GOT, or has the 64-bit offsets of the large model. */
static bool
loads_setjmp_p (const struct ccfi_module *module, uintptr_t start,
		uintptr_t end)
{
  const size_t size = sizeof (int32_t);
  for (uintptr_t field = start + 2; field + size < end; field++)
    {
      const uint8_t *opcode = (const uint8_t *)field - 2;
      if (opcode[0] == 0x8b && (opcode[1] & 0xc7) == 0x05
	  && imports_setjmp_p (module, ccfi_relative_target (field) + size))
	return true;
      if (opcode[0] == 0x49 && opcode[1] == 0xbb
	  && ccfi_import_any (module, setjmp_name_p, NULL))
	return true;
    }
  return false;
}

/* Whether MODULE calls setjmp just before RIP: directly, through the GOT, or
   through a register, perhaps by way of a thunk.  */
static bool
after_setjmp_p (const struct ccfi_module *module, uintptr_t rip)
{
  const uint8_t *code = (const uint8_t *)rip;
  const size_t size = sizeof (int32_t);
  uintptr_t operand = ccfi_relative_target (rip - size) + size;
  bool direct = code[-5] == 0xe8;
  if ((direct && setjmp_p (module, operand))
      || (code[-6] == 0xff && code[-5] == 0x15
	  && imports_setjmp_p (module, operand)))
    return true;
  uintptr_t start = ccfi_unwound_at (module, rip - 1).start;
  return start && (direct || (code[-2] == 0xff && code[-1] >> 3 == 0xd0 >> 3))
	 && loads_setjmp_p (module, start, rip);
}

/* Whether code that signs nothing may have called setjmp just before RIP.  */
static bool
stock_setjmp_p (uintptr_t rip)
{
  struct ccfi_block fact = ccfi_fact (CCFI_CLAIM_STOCK_SETJMP, rip, 0);
  if (ccfi_known_p (fact))
    return true;
  /* Code outside every module was generated at run time.  */
  struct ccfi_module module;
  if (!ccfi_module_find (rip, &module))
    return !ccfi_sentinel_p (rip);

  bool possible = (ccfi_module_rights (&module, rip) & PF_X)
		  && !ccfi_base_function_p (&module, rip)
		  && !ccfi_function_name (&module, rip)
		  && after_setjmp_p (&module, rip);
  if (possible)
    ccfi_learn (fact);
  return possible;
}

static void
check_jump (jmp_buf buffer, int value, uintptr_t caller)
{
  uintptr_t rip = demangled (buffer, SAVED_RIP);
  uintptr_t rsp = demangled (buffer, SAVED_RSP);
  struct ccfi_block block
      = jump_block (rip, rsp, demangled (buffer, SAVED_RBP));
  if (ccfi_checking_p ()
      && (rip >> CCFI_ADDRESS_BITS
	  || !(ccfi_verify (block, buffer->__saved_mask.__val[TAG_WORD])
	       || ccfi_test_with_room (stock_setjmp_p, rip))))
    ccfi_report_resume (caller, rip, (uintptr_t)buffer);
  if (ccfi_in_gate_p () && !ccfi_on_gate_stack_p (rsp))
    ccfi_leave_gate (buffer, value, (ccfi_code)plain_longjmp);
}

void
__ccfi_check_longjmp (void *buffer, int value)
{
  check_jump (buffer, value, CCFI_CALLER ());
}

void
ccfi_longjmp (jmp_buf buffer, int value)
{
  check_jump (buffer, value, CCFI_CALLER ());
  plain_longjmp (buffer, value);
}

void
ccfi_longjmp_chk (jmp_buf buffer, int value)
{
  check_jump (buffer, value, CCFI_CALLER ());
  __longjmp_chk (buffer, value);
}
