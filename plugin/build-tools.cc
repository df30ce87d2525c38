/* What reproducible builds and compiler caches need of a plugin.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/build-tools.h"

#include "plugin/ignorelist.h"

#include "cpplib.h"
#include "md5.h"
#include "opts.h"
#include "toplev.h"

#include <dlfcn.h>

/* Only the C family has these, and lto1 must be able to load us.  */
extern cpp_reader *parse_in __attribute__ ((weak));
extern void cpp_change_file (cpp_reader *, lc_reason, const char *)
    __attribute__ ((weak));

namespace ccfi
{
namespace
{

/* Return a name that changes with the contents of the ignorelists, and with
   each build of the plugin.  */
std::string
fingerprint (const char *plugin)
{
  struct stat status = {};
  stat (plugin, &status);
  std::string text = ignorelist_text () + std::to_string (status.st_size)
		     + std::to_string (status.st_mtime);
  uint64_t digest[2];
  md5_buffer (text.data (), text.size (), digest);
  return "<ccfi " + std::to_string (digest[0]) + ">";
}

} // namespace

void
forget_ignorelist_paths ()
{
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    {
      cl_decoded_option &option = save_decoded_options[i];
      if (option.opt_index == OPT_fplugin_arg_
	  && startswith (option.arg, "ccfi-ignorelist="))
	option.opt_index = OPT_SPECIAL_ignore;
    }
}

/* ccache sets CCACHE_DISABLE for the compiler that it runs.  It hashes the
   output, line markers included, and watches each file that those name.  */
void
show_inputs_to_ccache (void *file, void *)
{
  static bool shown;
  if (shown || !getenv ("CCACHE_DISABLE") || !flag_preprocess_only
      || strcmp (static_cast<const char *> (file), builtin_file_name ()) != 0)
    return;
  shown = true;

  Dl_info self;
  dladdr (&shown, &self);
  std::vector<std::string> names = ignorelist_paths ();
  names.insert (names.end (), { self.dli_fname, fingerprint (self.dli_fname),
				builtin_file_name () });
  for (const std::string &name : names)
    cpp_change_file (parse_in, LC_RENAME, xstrdup (name.c_str ()));
}

} // namespace ccfi
