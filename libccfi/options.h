/* The run-time options.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_OPTIONS_H
#define CCFI_OPTIONS_H

#include "runtime.h"

struct ccfi_options
{
  enum ccfi_mode mode;
  bool require_xom;
};

/* Read CCFI_OPTIONS from ENVIRONMENT, unless the process is privileged.  */
struct ccfi_options ccfi_read_options (char **environment);

#endif
