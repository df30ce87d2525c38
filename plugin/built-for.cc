/* built-for.so, which tells the loader the exact compiler of the passes beside
   it.  It uses nothing of GCC's, so any version can load it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* clang-format off */
#include "gcc-plugin.h"
#include "plugin-version.h"
/* clang-format on */

extern "C" const plugin_gcc_version *const ccfi_built_for = &gcc_version;
