/* What reproducible builds and compiler caches need of a plugin.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_BUILD_TOOLS_H
#define CCFI_BUILD_TOOLS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Keep the ignorelists' paths out of the command line that GCC records in
   debugging information, and with it out of the build ID.  */
void forget_ignorelist_paths ();

/* For PLUGIN_INCLUDE_FILE.  When a compiler cache runs the preprocessor, show
   it the plugin and the ignorelists, which no command line need name.  */
void show_inputs_to_cache (void *file, void *);

} // namespace ccfi

#endif
