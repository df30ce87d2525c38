/* Globs with braces, as in the ignorelist.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_GLOB_H
#define CCFI_GLOB_H

/* The manual and the message state this.  */
#define CCFI_MAX_BRACE_CHOICES 1024

enum ccfi_glob_verdict
{
  CCFI_GLOB_DIFFERS,
  CCFI_GLOB_FITS,
  CCFI_GLOB_NOT_CLOSED,
  CCFI_GLOB_TOO_MANY
};

/* Match NAME against GLOB, which is shorter than CCFI_PATH_SIZE.  Whether GLOB
   is bad does not depend on NAME.  */
enum ccfi_glob_verdict ccfi_match_glob (const char *glob, const char *name);

#endif
