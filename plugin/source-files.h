/* The file that a declaration really is in, and whose that file is.  Neither
   #line nor a precompiled header changes the answers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_SOURCE_FILES_H
#define CCFI_SOURCE_FILES_H

#include "plugin/gcc.h"

namespace ccfi
{

enum class file_kind
{
  /* The file being compiled, or a source file that it includes.  */
  source,
  package_header,
  /* A header that other packages use too.  */
  installed_header,
  /* One of libc's headers that declare callbacks.  */
  libc_header
};

/* Return the file of DECL, as the compiler was given it, or null.  */
const char *file_of (tree decl);

file_kind kind_of_file (tree decl);

/* Return the file of DECL and those that have included it, innermost first,
   for as long as they are the package's headers.  */
std::vector<const char *> package_headers_of (tree decl);

} // namespace ccfi

#endif
