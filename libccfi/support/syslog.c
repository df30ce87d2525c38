/* Sending a line to the system's log.  libc's syslog and gmtime take locks,
   use the heap, and would change the program's own connection.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/syslog.h"

#include "libccfi/support/filters.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syslog.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>

static unsigned
days_in (unsigned year, unsigned month)
{
  static const uint8_t days[]
      = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };
  bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return days[month] + (leap && month == 1);
}

static void
add_field (struct ccfi_line *line, uint64_t number, const char *after)
{
  ccfi_add_digits (line, number, 10, 2);
  ccfi_add (line, after);
}

/* As in RFC 3339.  */
static void
add_time (struct ccfi_line *line)
{
  const uint64_t minute = 60, hour = 60 * minute, day = 24 * hour;
  struct timespec now = { 0 };
  ccfi_try_syscall (SYS_clock_gettime, CLOCK_REALTIME, (long)&now, 0);
  uint64_t seconds = now.tv_sec, days = seconds / day;
  unsigned year = 1970, month = 0;
  while (days >= days_in (year, month))
    {
      days -= days_in (year, month);
      month = (month + 1) % 12;
      year += month == 0;
    }
  ccfi_add_number (line, year, 10);
  ccfi_add (line, "-");
  add_field (line, month + 1, "-");
  add_field (line, days + 1, "T");
  add_field (line, seconds % day / hour, ":");
  add_field (line, seconds % hour / minute, ":");
  add_field (line, seconds % minute, "Z");
}

static void
add_program_build_id (struct ccfi_line *line)
{
  if (_r_debug.r_map)
    ccfi_add_build_id (line, _r_debug.r_map->l_addr,
		       (const Elf64_Phdr *)getauxval (AT_PHDR),
		       getauxval (AT_PHNUM));
}

/* The tag is a single word, whatever the program is called.  */
static void
add_tag (struct ccfi_line *line)
{
  const char *path = ccfi_program_path ();
  const char *slash = strrchr (path, '/');
  size_t start = line->length;
  ccfi_add (line, slash ? slash + 1 : path);
  for (size_t i = start; i < line->length; i++)
    if (strchr (" :[]", line->text[i]))
      line->text[i] = '_';
  ccfi_add (line, "[");
  ccfi_add_number (line, ccfi_try_syscall (SYS_getpid, 0, 0, 0), 10);
  ccfi_add (line, "]: ");
}

/* Return minus the error number if no socket of this TYPE connects.  */
static long
send_by (int type, struct ccfi_line *message)
{
  static const struct sockaddr_un address = { AF_UNIX, "/dev/log" };
  /* A logger that is stuck must not stop the program for good.  */
  static const struct timeval patience = { .tv_usec = 250000 };
  long fd = ccfi_try_syscall (SYS_socket, AF_UNIX, type | SOCK_CLOEXEC, 0);
  if (fd < 0)
    return fd;
  ccfi_try_syscall6 (SYS_setsockopt, fd, SOL_SOCKET, SO_SNDTIMEO,
		     (long)&patience, sizeof patience, 0);
  long result
      = ccfi_try_syscall (SYS_connect, fd, (long)&address, sizeof address);
  /* In a stream, a null ends the message.  */
  message->text[message->length] = '\0';
  if (result == 0)
    ccfi_try_syscall6 (SYS_sendto, fd, (long)message->text,
		       (long)message->length + (type == SOCK_STREAM),
		       MSG_NOSIGNAL, 0, 0);
  ccfi_try_syscall (SYS_close, fd, 0, 0);
  return result;
}

/* MESSAGE has its tag.  Complete it with LINE, and send it.  */
static long
deliver (struct ccfi_line *message, const struct ccfi_line *line)
{
  size_t header = message->length;
  add_time (message);
  add_program_build_id (message);
  ccfi_add (message, " ");
  ccfi_add_bytes (message, line->text, line->length);
  long result = send_by (SOCK_DGRAM, message);
  if (result == -EPROTOTYPE)
    result = send_by (SOCK_STREAM, message);
  message->length = header;
  return result;
}

/* The child sends no SIGCHLD, so the program does not learn of it.  It has
   descriptors of its own, and leaves no core if a filter kills it.  */
static void
deliver_from_child (struct ccfi_line *message, const struct ccfi_line *line)
{
  long child = ccfi_try_syscall (SYS_clone, 0, 0, 0);
  if (child == 0)
    {
      ccfi_try_syscall (SYS_prctl, PR_SET_DUMPABLE, 0, 0);
      if (deliver (message, line) == -EMFILE)
	{
	  ccfi_try_syscall (SYS_close, 0, 0, 0);
	  deliver (message, line);
	}
      for (;;)
	ccfi_syscall (SYS_exit_group, 0, 0, 0);
    }
  if (child > 0)
    ccfi_try_syscall (SYS_wait4, child, 0, __WCLONE);
  else
    deliver (message, line);
}

void
ccfi_send_to_syslog (const struct ccfi_line *line, bool fatal)
{
  struct ccfi_line message;
  message.length = 0;
  ccfi_add (&message, "<");
  ccfi_add_number (&message, LOG_AUTHPRIV | (fatal ? LOG_CRIT : LOG_WARNING),
		   10);
  ccfi_add (&message, ">");
  add_tag (&message);

  /* A filter that we do not know may kill whoever makes a socket.  */
  if (!ccfi_state.started_unfiltered
      || ccfi_try_syscall (SYS_prctl, PR_GET_SECCOMP, 0, 0) != 0
      || deliver (&message, line) == -EMFILE)
    deliver_from_child (&message, line);
}
