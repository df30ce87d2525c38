/* Telling files apart: the program may close any descriptor, and get its
   number again.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_FILES_H
#define CCFI_FILES_H

#include "libccfi/support/filters.h"

#include <sys/stat.h>

static inline struct ccfi_file_id
ccfi_id_of (const struct stat *status)
{
  return (struct ccfi_file_id){ status->st_dev, status->st_ino,
				!status->st_nlink };
}

static inline struct ccfi_file_id
ccfi_file_at (long fd)
{
  struct stat status = { 0 };
  ccfi_try_syscall (SYS_fstat, fd, (long)&status, 0);
  return ccfi_id_of (&status);
}

static inline bool
ccfi_same_file_p (struct ccfi_file_id now, struct ccfi_file_id before)
{
  return (now.device || now.inode) && now.device == before.device
	 && now.inode == before.inode && (now.deleted || !before.deleted);
}

#endif
