/* The file that log= names.  It is opened for each line, since logs are
   rotated and daemons close what they did not open.  A descriptor is held too,
   for when the path no longer leads there.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/log.h"

#include "libccfi/support/files.h"

#include <fcntl.h>
#include <sys/auxv.h>

/* Writable, but whoever changes these can only misplace a message.  */
static long held_fd = -1;
static struct ccfi_file_id held_file;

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
still_held_p (void)
{
  return held_fd >= 0 && ccfi_same_file_p (ccfi_file_at (held_fd), held_file);
}

static long
open_log (int flags)
{
  return ccfi_try_syscall6 (SYS_openat, AT_FDCWD, (long)ccfi_state.log_path,
			    O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC
				| O_NOFOLLOW | O_NOCTTY | flags,
			    S_IRUSR | S_IWUSR, 0, 0);
}

void
ccfi_hold_log (void)
{
  if (!*ccfi_state.log_path || still_held_p () || !same_root_p ())
    return;
  /* A FIFO with no reader must not hold the program up.  */
  long fd = open_log (O_NONBLOCK);
  if (fd < 0)
    return;

  /* The program's own descriptors keep the numbers that they would have.  */
  const long first_choice = 1000, last_choice = 7;
  long copy = -1;
  for (long lowest = first_choice; copy < 0 && lowest >= last_choice;
       lowest /= 2)
    copy = ccfi_try_syscall (SYS_fcntl, fd, F_DUPFD_CLOEXEC, lowest);
  held_file = ccfi_file_at (fd);
  held_fd = copy;
  ccfi_try_syscall (SYS_close, fd, 0, 0);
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

bool
ccfi_append_to_log (struct ccfi_line *line)
{
  bool held = still_held_p ();
  long fd = !held || same_root_p () ? open_log (0) : -1;
  if (fd < 0)
    return held && ccfi_write_line (held_fd, line);
  bool written = ccfi_write_line (fd, line);
  ccfi_try_syscall (SYS_close, fd, 0, 0);
  return written;
}
