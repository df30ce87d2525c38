/* See catcher.h.
   SPDX-License-Identifier: MIT  */

#include "libccfi/support/catcher.h"

#include "libccfi/support/files.h"

#include <fcntl.h>
#include <string.h>

enum
{
  MOST_LEVELS = 24
};

static bool
append_if_owned (struct ccfi_line *line, const char *path, uid_t owner)
{
  long fd = ccfi_try_syscall (SYS_openat, AT_FDCWD, (long)path,
			      O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK
				  | O_NOCTTY | O_CLOEXEC);
  if (fd < 0)
    return false;
  struct stat status = { 0 };
  ccfi_try_syscall (SYS_fstat, fd, (long)&status, 0);
  /* A report has addresses, which only the module's owner may learn.  */
  bool written = S_ISREG (status.st_mode) && status.st_uid == owner
		 && status.st_nlink == 1 && ccfi_write_line (fd, line);
  ccfi_try_syscall (SYS_close, fd, 0, 0);
  return written;
}

void
ccfi_offer_to_catcher (struct ccfi_line *line, const char *path)
{
  struct stat module;
  if (ccfi_try_syscall6 (SYS_newfstatat, AT_FDCWD, (long)path, (long)&module,
			 0, 0, 0))
    return;
  const char *slash = strrchr (path, '/');
  struct ccfi_line name = { .length = 0 };
  ccfi_add_bytes (&name, path, slash ? slash + 1 - path : 0);
  for (int level = 0; level < MOST_LEVELS; level++)
    {
      size_t directory = name.length;
      ccfi_add (&name, ".ccfi-reports");
      name.text[name.length] = 0;
      if (append_if_owned (line, name.text, module.st_uid))
	return;
      name.length = directory;
      ccfi_add (&name, "../");
    }
}
