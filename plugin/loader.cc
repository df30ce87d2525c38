/* ccfi.so, the file that GCC loads.  It checks the compiler's version, and
   only then loads the passes: they use so many of GCC's symbols that in
   another version dlopen would fail first, with no word of why.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#define INCLUDE_STRING

/* clang-format off */
#include "gcc-plugin.h"
#include "plugin-version.h"
#include "diagnostic-core.h"
/* clang-format on */

#include <dlfcn.h>

int plugin_is_GPL_compatible;

namespace
{

/* Return what differs between RUNNING and the GCC that we were built for, or
   an empty string.  */
std::string
version_difference (const plugin_gcc_version &running)
{
  const struct
  {
    const char *what;
    const char *ours;
    const char *theirs;
  } fields[] = { { "version", gcc_version.basever, running.basever },
		 { "date stamp", gcc_version.datestamp, running.datestamp },
		 { "phase", gcc_version.devphase, running.devphase },
		 { "revision", gcc_version.revision, running.revision } };
  auto describe = [] (const char *what, const std::string &ours,
		      const std::string &theirs) {
    return std::string ("its ") + what + " is '" + theirs
	   + "', but the plugin was built for '" + ours + "'";
  };
  for (const auto &field : fields)
    if (strcmp (field.ours, field.theirs) != 0)
      return describe (field.what, field.ours, field.theirs);

  /* A distribution's revision is among the arguments of configure.  Show the
     first one that differs, not all.  */
  std::string ours = gcc_version.configuration_arguments;
  std::string theirs = running.configuration_arguments;
  if (ours == theirs)
    return "";
  size_t common = 0;
  while (ours[common] == theirs[common])
    common++;
  size_t start = ours.rfind (" --", common);
  start = start == std::string::npos ? 0 : start + 1;
  auto argument = [start] (const std::string &all) {
    size_t from = std::min (start, all.size ());
    return all.substr (from, all.find (" --", from) - from);
  };
  return describe ("configuration", argument (ours), argument (theirs));
}

/* The passes lie beside this file, wherever a link to it was found.  */
std::string
passes_path ()
{
  Dl_info self;
  char resolved[PATH_MAX];
  if (!dladdr (&plugin_is_GPL_compatible, &self)
      || !realpath (self.dli_fname, resolved))
    return "ccfi-passes.so";
  std::string path = resolved;
  return path.substr (0, path.rfind ('/')) + "/ccfi-passes.so";
}

} // namespace

int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *version)
{
  std::string difference = version_difference (*version);
  if (!difference.empty ())
    fatal_error (UNKNOWN_LOCATION,
		 "ccfi does not fit this compiler: %s; use GCC %s, or rebuild "
		 "the plugin",
		 difference.c_str (), gcc_version.basever);

  void *passes = dlopen (passes_path ().c_str (), RTLD_NOW);
  void *start = passes ? dlsym (passes, "ccfi_start") : nullptr;
  if (!start)
    fatal_error (UNKNOWN_LOCATION, "ccfi cannot load its passes: %s",
		 dlerror ());
  reinterpret_cast<void (*) (plugin_name_args *)> (start) (plugin);
  return 0;
}
