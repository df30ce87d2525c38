/* Telling the user, and stopping the program.  Memory is corrupt by now, so
   this file uses no stdio and no heap.
   SPDX-License-Identifier: MIT  */

#include "report.h"

#include "dynamic.h"
#include "system.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

struct line
{
  char text[768];
  size_t length;
};

/* File names and options are the user's text: keep them on one line, and
   keep control codes from the terminal.  */
static void
add_bytes (struct line *line, const char *text, size_t length)
{
  for (size_t i = 0; i < length && line->length < sizeof line->text - 1; i++)
    line->text[line->length++]
	= (char)((unsigned char)text[i] < ' ' || text[i] == 0x7f ? '?'
								 : text[i]);
}

static void
add (struct line *line, const char *text)
{
  add_bytes (line, text, strnlen (text, 200));
}

static void
add_number (struct line *line, uintptr_t number)
{
  add (line, "0x");
  for (int shift = (63 - __builtin_clzl (number | 1)) & -4; shift >= 0;
       shift -= 4)
    add_bytes (line, &"0123456789abcdef"[number >> shift & 15], 1);
}

/* Add ADDRESS as addr2line wants it, and its symbol if that is exported.  */
static void
add_place (struct line *line, const struct ccfi_module *module,
	   uintptr_t address)
{
  const char *path
      = *module->path ? module->path : (const char *)getauxval (AT_EXECFN);
  add (line, path ? path : "the program");
  add (line, "+");
  add_number (line, address - module->bias);
  uintptr_t start;
  const char *symbol = ccfi_symbol_at (module, address, &start);
  if (symbol)
    {
      add (line, " <");
      add (line, symbol);
      add (line, ">");
    }
}

static void
add_value (struct line *line, uintptr_t value)
{
  struct ccfi_module module;
  add_number (line, value);
  if (ccfi_module_find (value, &module))
    {
      add (line, " (");
      add_place (line, &module, value);
      add (line, ")");
    }
}

static void
add_caller (struct line *line, uintptr_t caller)
{
  struct ccfi_module module;
  if (ccfi_module_find (caller, &module))
    {
      add (line, ", checked at ");
      add_place (line, &module, caller - 1);
    }
}

static void
begin (struct line *line, const char *text)
{
  line->length = 0;
  add (line, "ccfi: ");
  add (line, text);
}

static void
print (struct line *line)
{
  line->text[line->length++] = '\n';
  while (ccfi_syscall (SYS_write, STDERR_FILENO, (long)line->text,
		       (long)line->length)
	 == -EINTR)
    ;
}

static void
set_signal_mask (uint64_t mask)
{
  ccfi_syscall6 (SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof mask,
		 0, 0);
}

/* From here on no handler runs, not even for a fault while we report.  */
static void
begin_last_words (struct line *line, const char *text)
{
  set_signal_mask (UINT64_MAX);
  begin (line, text);
}

static _Noreturn void
print_and_die (struct line *line)
{
  static const uint64_t default_action[4];
  print (line);
  ccfi_syscall6 (SYS_rt_sigaction, SIGABRT, (long)default_action, 0,
		 sizeof (uint64_t), 0, 0);
  ccfi_syscall (SYS_tgkill, ccfi_syscall (SYS_getpid, 0, 0, 0),
		ccfi_syscall (SYS_gettid, 0, 0, 0), SIGABRT);
  set_signal_mask (~((uint64_t)1 << (SIGABRT - 1)));
  /* Process 1, or a sandbox, can outlive its own signal.  */
  for (;;)
    ccfi_syscall (SYS_exit_group, 128 + SIGABRT, 0, 0);
}

static const char *
headline (enum ccfi_domain domain)
{
  switch (domain)
    {
    case CCFI_DOMAIN_METHOD:
      return "corrupt method pointer ";
    case CCFI_DOMAIN_VTABLE:
      return "corrupt vtable pointer ";
    case CCFI_DOMAIN_LOOSE:
      return "function pointer to no valid target ";
    case CCFI_DOMAIN_RUNTIME:
      return "corrupt signal handler or context ";
    default:
      return "corrupt function pointer ";
    }
}

void
ccfi_report (const struct ccfi_violation *violation)
{
  struct line line;
  begin_last_words (&line, headline (violation->domain));
  add_value (&line, violation->value);
  if (ccfi_read_only_p ((uintptr_t)violation->name) && *violation->name)
    {
      add (&line, violation->domain == CCFI_DOMAIN_VTABLE ? " for " : " in ");
      add (&line, violation->name);
    }
  if (violation->slot)
    {
      add (&line, " at ");
      add_number (&line, violation->slot);
    }
  add_caller (&line, violation->caller);
  print_and_die (&line);
}

/* The check runs outside any frame, where the stack is not aligned.  */
__attribute__ ((force_align_arg_pointer)) void
ccfi_report_return (uintptr_t caller, uintptr_t slot, uintptr_t frame_pointer)
{
  struct line line;
  begin_last_words (&line, "corrupt return address ");
  add_value (&line, ccfi_read_word (slot));
  add (&line, " or frame pointer ");
  add_number (&line, frame_pointer);
  add (&line, " at ");
  add_number (&line, slot);
  add_caller (&line, caller);
  print_and_die (&line);
}

void
ccfi_fatal (const char *message)
{
  struct line line;
  begin_last_words (&line, message);
  print_and_die (&line);
}

void
ccfi_refuse_to_start (const char *reason)
{
  struct line line;
  begin (&line, "cannot protect this program: ");
  add (&line, reason);
  add (&line, "; CCFI_OPTIONS=mode=off runs it unprotected");
  print (&line);
  for (;;)
    ccfi_syscall (SYS_exit_group, 127, 0, 0);
}

void
ccfi_complain (const char *before, const char *text, size_t length,
	       const char *after)
{
  struct line line;
  begin (&line, before);
  add (&line, " '");
  add_bytes (&line, text, length < 200 ? length : 200);
  add (&line, "' ");
  add (&line, after);
  print (&line);
}
