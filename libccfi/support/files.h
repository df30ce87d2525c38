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
  return (struct ccfi_file_id){ status->st_dev, status->st_ino };
}

static inline struct ccfi_file_id
ccfi_file_at (long fd)
{
  struct stat status = { 0 };
  ccfi_try_syscall (SYS_fstat, fd, (long)&status, 0);
  return ccfi_id_of (&status);
}

static inline bool
ccfi_same_file_p (struct ccfi_file_id a, struct ccfi_file_id b)
{
  return (a.device || a.inode) && a.device == b.device && a.inode == b.inode;
}

#endif
