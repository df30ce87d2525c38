/* The files that log= and stats= name.  The log is opened for each line, since
   logs are rotated and daemons close what they did not open.  A descriptor is
   held too, for when the path no longer leads there.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/log.h"

#include "libccfi/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>

/* Writable, but whoever changes these can only misplace a message.  */
struct held_file
{
  long fd;
  struct ccfi_file_id id;
};
static struct held_file held_log = { .fd = -1 }, held_stats = { .fd = -1 };

struct destination
{
  const char *path;
  int flags;
  struct held_file *held;
};

static struct destination
the_log (void)
{
  return (struct destination){ ccfi_state.log_path, O_NOFOLLOW, &held_log };
}

/* No privileged program has one, and /dev/stderr is a link.  */
static struct destination
the_stats (void)
{
  return (struct destination){ ccfi_state.stats_path, 0, &held_stats };
}

static struct ccfi_file_id
root_directory (void)
{
  struct stat status = { 0 };
  ccfi_try_syscall6 (SYS_newfstatat, AT_FDCWD, (long)"/", (long)&status, 0, 0,
		     0);
  return ccfi_id_of (&status);
}

static bool
same_root_p (void)
{
  return ccfi_same_file_p (root_directory (), ccfi_state.first_root);
}

/* A sandbox that refuses fstat leaves no way to know.  */
static bool
still_held_p (const struct held_file *held)
{
  return held->fd >= 0 && ccfi_same_file_p (ccfi_file_at (held->fd), held->id);
}

static long
open_to_append (struct destination file, int flags)
{
  return ccfi_try_syscall6 (SYS_openat, AT_FDCWD, (long)file.path,
			    O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC
				| O_NOCTTY | file.flags | flags,
			    S_IRUSR | S_IWUSR, 0, 0);
}

/* Return 0, or minus the number of an error.  */
static long
hold (struct destination file)
{
  /* A FIFO with no reader must not hold the program up.  */
  long fd = open_to_append (file, O_NONBLOCK);
  if (fd < 0)
    return fd;

  /* The program's own descriptors keep the numbers that they would have.  */
  const long first_choice = 1000, last_choice = 7;
  long copy = -1;
  for (long lowest = first_choice; copy < 0 && lowest >= last_choice;
       lowest /= 2)
    copy = ccfi_try_syscall (SYS_fcntl, fd, F_DUPFD_CLOEXEC, lowest);
  file.held->id = ccfi_file_at (fd);
  file.held->fd = copy;
  ccfi_try_syscall (SYS_close, fd, 0, 0);
  return 0;
}

void
ccfi_hold_log (void)
{
  if (*ccfi_state.log_path && !still_held_p (&held_log) && same_root_p ())
    hold (the_log ());
}

void
ccfi_log_start (void)
{
  if (!*ccfi_state.log_path)
    return;
  ccfi_state.first_root = root_directory ();
  /* Stock code may drop the privileges, and we would not be told.  */
  if (getauxval (AT_EUID) == 0 || getauxval (AT_SECURE))
    ccfi_hold_log ();
}

long
ccfi_hold_stats (void)
{
  return hold (the_stats ());
}

CCFI_COLD bool
ccfi_append_to_log (struct ccfi_line *line)
{
  bool held = still_held_p (&held_log);
  long fd = !held || same_root_p () ? open_to_append (the_log (), 0) : -1;
  if (fd < 0)
    return held && ccfi_write_line (held_log.fd, line);
  bool written = ccfi_write_line (fd, line);
  ccfi_try_syscall (SYS_close, fd, 0, 0);
  return written;
}

bool
ccfi_stats_share_file_p (long fd)
{
  return ccfi_same_file_p (ccfi_file_at (fd), held_stats.id);
}

CCFI_COLD long
ccfi_append_to_stats (const char *text, size_t size)
{
  /* The path may be /dev/stdout, and descriptor 1 the program's own by now. */
  bool held = still_held_p (&held_stats);
  long fd = held ? held_stats.fd : open_to_append (the_stats (), O_NONBLOCK);
  if (fd < 0)
    return fd;
  long written = -ESTALE;
  if (ccfi_stats_share_file_p (fd))
    {
      /* Wait for a pipe that is full.  */
      ccfi_try_syscall (SYS_fcntl, fd, F_SETFL, O_APPEND);
      written = ccfi_write_unnoticed (fd, text, size);
    }
  if (!held)
    ccfi_try_syscall (SYS_close, fd, 0, 0);
  return written < 0 || (size_t)written == size ? written : -ENOSPC;
}
