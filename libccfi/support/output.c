/* Writing lines for the user, and ending the process.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/output.h"

#include "libccfi/support/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* File names and options are the user's text: keep them on one line, and
   keep control codes from the terminal.  */
void
ccfi_add_bytes (struct ccfi_line *line, const char *text, size_t length)
{
  for (size_t i = 0; i < length && line->length < sizeof line->text - 1; i++)
    {
      bool control = (unsigned char)text[i] < ' ' || text[i] == 0x7f;
      line->text[line->length++] = (char)(control ? '?' : text[i]);
    }
}

void
ccfi_add (struct ccfi_line *line, const char *text)
{
  ccfi_add_bytes (line, text, strnlen (text, sizeof line->text / 4));
}

void
ccfi_add_number (struct ccfi_line *line, uintptr_t number, unsigned base)
{
  char digits[20];
  size_t first = sizeof digits;
  do
    digits[--first] = "0123456789abcdef"[number % base];
  while (number /= base);
  if (base == 16)
    ccfi_add (line, "0x");
  ccfi_add_bytes (line, digits + first, sizeof digits - first);
}

void
ccfi_begin (struct ccfi_line *line, const char *text)
{
  line->length = 0;
  ccfi_add (line, "ccfi: ");
  ccfi_add (line, text);
}

/* One write, so that the lines of threads and processes do not mix.  */
static bool
write_line (long fd, struct ccfi_line *line)
{
  long written;
  line->text[line->length] = '\n';
  do
    written = ccfi_syscall (SYS_write, fd, (long)line->text,
			    (long)line->length + 1);
  while (written == -EINTR);
  return written > 0;
}

void
ccfi_print (struct ccfi_line *line)
{
  write_line (STDERR_FILENO, line);
}

bool
ccfi_log (struct ccfi_line *line)
{
  if (!*ccfi_state.log_path)
    return false;
  /* Opened for each line, since daemons close what they did not open.  */
  long fd = ccfi_syscall6 (SYS_openat, AT_FDCWD, (long)ccfi_state.log_path,
			   O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC
			       | O_NOFOLLOW | O_NOCTTY,
			   S_IRUSR | S_IWUSR, 0, 0);
  bool written = fd >= 0 && write_line (fd, line);
  if (fd >= 0)
    ccfi_syscall (SYS_close, fd, 0, 0);
  if (!written)
    {
      struct ccfi_line complaint;
      ccfi_begin (&complaint, "cannot append to the log ");
      ccfi_add (&complaint, ccfi_state.log_path);
      ccfi_print (&complaint);
    }
  return written;
}

static void
set_signal_mask (uint64_t mask)
{
  ccfi_syscall6 (SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof mask,
		 0, 0);
}

void
ccfi_block_signals (void)
{
  set_signal_mask (UINT64_MAX);
}

void
ccfi_abort (void)
{
  static const uint64_t default_action[4];
  ccfi_syscall6 (SYS_rt_sigaction, SIGABRT, (long)default_action, 0,
		 sizeof (uint64_t), 0, 0);
  ccfi_syscall (SYS_tgkill, ccfi_syscall (SYS_getpid, 0, 0, 0),
		ccfi_syscall (SYS_gettid, 0, 0, 0), SIGABRT);
  set_signal_mask (~((uint64_t)1 << (SIGABRT - 1)));
  /* Process 1, or a sandbox, can outlive its own signal.  */
  for (;;)
    ccfi_syscall (SYS_exit_group, 128 + SIGABRT, 0, 0);
}

void
ccfi_fatal (const char *message)
{
  struct ccfi_line line;
  ccfi_block_signals ();
  ccfi_begin (&line, message);
  ccfi_print (&line);
  ccfi_abort ();
}

void
ccfi_refuse_to_start (const char *reason)
{
  struct ccfi_line line;
  ccfi_begin (&line, "cannot protect this program: ");
  ccfi_add (&line, reason);
  if (!CCFI_PINNED)
    ccfi_add (
	&line,
	"; mode=off, in CCFI_OPTIONS or /etc/ccfi.conf, runs it unprotected");
  ccfi_print (&line);
  for (;;)
    ccfi_syscall (SYS_exit_group, 127, 0, 0);
}
