/* ccfi.so, the file that GCC loads, whatever its version.  It finds the passes
   for that version, and checks that they are for this very compiler before it
   loads them: they use so many of GCC's symbols that dlopen would fail first,
   with no word of why.  For the same reason it uses none itself.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#define INCLUDE_STRING
#include "gcc-plugin.h"

#include <dlfcn.h>

int plugin_is_GPL_compatible;

namespace
{

/* Return what differs between RUNNING and the GCC that the passes were BUILT
   for, or an empty string.  */
std::string
version_difference (const plugin_gcc_version &built,
		    const plugin_gcc_version &running)
{
  const struct
  {
    const char *what;
    const char *ours;
    const char *theirs;
  } fields[] = { { "version", built.basever, running.basever },
		 { "date stamp", built.datestamp, running.datestamp },
		 { "phase", built.devphase, running.devphase },
		 { "revision", built.revision, running.revision } };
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
  std::string ours = built.configuration_arguments;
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

/* Return the directory of this file, wherever a link to it was found.  */
std::string
own_directory ()
{
  Dl_info self;
  char resolved[PATH_MAX];
  if (!dladdr (&plugin_is_GPL_compatible, &self)
      || !realpath (self.dli_fname, resolved))
    return ".";
  std::string path = resolved;
  return path.substr (0, path.rfind ('/'));
}

void *
find_symbol (const std::string &library, const char *name)
{
  void *handle = dlopen (library.c_str (), RTLD_NOW);
  return handle ? dlsym (handle, name) : nullptr;
}

/* GCC stops when plugin_init returns this.  */
int
refuse (const std::string &reason)
{
  fprintf (stderr, "ccfi %s\n", reason.c_str ());
  return 1;
}

} // namespace

int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *running)
{
  std::string major (running->basever, strcspn (running->basever, "."));
  std::string directory = own_directory () + "/gcc-" + major;
  if (access (directory.c_str (), F_OK) != 0)
    return refuse ("has no plugin for GCC " + major + " in " + directory
		   + "; it supports GCC 12 to 14.  Install ccfi-gcc-" + major
		   + ", or configure with CC=gcc-" + major
		   + " and run 'make install-plugin'");

  auto *built = static_cast<plugin_gcc_version *const *> (
      find_symbol (directory + "/built-for.so", "ccfi_built_for"));
  if (!built)
    return refuse (std::string ("cannot load its passes: ") + dlerror ());
  std::string difference = version_difference (**built, *running);
  if (!difference.empty ())
    return refuse (
	"does not fit this compiler: " + difference
	+ "; rebuild the plugin, or use the compiler that it is for");

  void *start = find_symbol (directory + "/ccfi-passes.so", "ccfi_start");
  if (!start)
    return refuse (std::string ("cannot load its passes: ") + dlerror ());
  reinterpret_cast<void (*) (plugin_name_args *)> (start) (plugin);
  return 0;
}
