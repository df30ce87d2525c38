/* Where lines for the user go, and ending the process.  Stderr comes first,
   since a sandbox may kill on the calls that the others need.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/output.h"

#include "libccfi/support/files.h"
#include "libccfi/support/log.h"
#include "libccfi/support/spare-stack.h"
#include "libccfi/support/syslog.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

void
ccfi_output_start (void)
{
  ccfi_state.first_stderr = ccfi_file_at (STDERR_FILENO);
}

/* What descriptor 2 was when a sandbox last let us see it.  */
static bool stderr_taken;

static bool
terminal_p (const struct stat *status)
{
  struct termios settings;
  return S_ISCHR (status->st_mode)
	 && ccfi_try_syscall (SYS_ioctl, STDERR_FILENO, TCGETS,
			      (long)&settings)
		== 0;
}

/* Describe descriptor 2 in *STATUS, and return whether it has become a file of
   the program's own.  A pipe or a terminal keeps no data to harm.  */
static bool
stderr_taken_p (struct stat *status)
{
  *status = (struct stat){ 0 };
  if (ccfi_try_syscall (SYS_fstat, STDERR_FILENO, (long)status, 0) < 0)
    return stderr_taken;
  return ccfi_state.mode != CCFI_STARTING
	 && !ccfi_same_file_p (ccfi_id_of (status), ccfi_state.first_stderr)
	 && !S_ISFIFO (status->st_mode) && !terminal_p (status);
}

void
ccfi_look_at_stderr (void)
{
  struct stat status;
  stderr_taken = stderr_taken_p (&status);
}

/* Print LINE, and describe stderr in *STATUS.  */
static void
print (struct ccfi_line *line, struct stat *status)
{
  if (!stderr_taken_p (status))
    ccfi_write_line (STDERR_FILENO, line);
}

void
ccfi_print (struct ccfi_line *line)
{
  struct stat status;
  print (line, &status);
}

/* Return whether there is a log, and LINE is in it.  */
static bool
log_line (struct ccfi_line *line)
{
  if (!*ccfi_state.log_path)
    return false;
  if (ccfi_append_to_log (line))
    return true;
  struct ccfi_line complaint;
  ccfi_begin (&complaint, "cannot append to the log ");
  ccfi_add (&complaint, ccfi_state.log_path);
  complaint.dying = line->dying;
  ccfi_print (&complaint);
  return false;
}

CCFI_COLD void
ccfi_announce (struct ccfi_line *line)
{
  struct stat status;
  line->dying = true;
  print (line, &status);
  log_line (line);
  if (!ccfi_state.no_syslog && !terminal_p (&status))
    ccfi_send_to_syslog (line, true);
}

CCFI_COLD void
ccfi_record (struct ccfi_line *line)
{
  if (log_line (line))
    return;
  struct stat status;
  print (line, &status);
  if (!ccfi_state.no_syslog && !terminal_p (&status))
    ccfi_send_to_syslog (line, false);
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

CCFI_COLD void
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

static void
announce_message (const void *message)
{
  struct ccfi_line line;
  ccfi_begin (&line, message);
  ccfi_announce (&line);
}

void
ccfi_fatal (const char *message)
{
  ccfi_block_signals ();
  ccfi_on_spare_stack (announce_message, message);
  ccfi_abort ();
}

void
ccfi_refuse_to_start (const char *reason)
{
  struct ccfi_line line;
  ccfi_begin (&line, "cannot protect this program: ");
  ccfi_add (&line, reason);
  if (!CCFI_KEY_IN_REGISTERS)
    ccfi_add (
	&line,
	"; mode=off, in CCFI_OPTIONS or /etc/ccfi.conf, runs it unprotected");
  ccfi_block_signals ();
  ccfi_announce (&line);
  for (;;)
    ccfi_syscall (SYS_exit_group, 127, 0, 0);
}
