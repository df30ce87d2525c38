/* The run-time options.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_OPTIONS_H
#define CCFI_OPTIONS_H

#include "libccfi/support/runtime.h"

struct ccfi_options
{
  enum ccfi_mode mode;
  bool require_xom;
  bool no_syslog;
  bool locked; /* Against CCFI_OPTIONS.  */
};

/* Read /etc/ccfi.conf and then, unless the process is privileged, CCFI_OPTIONS
   from ENVIRONMENT.  The paths that they name, and the program's, go in
   ccfi_state.  */
struct ccfi_options ccfi_read_options (char **environment);

#endif
