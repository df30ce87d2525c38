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
extern cpp_callbacks *cpp_get_callbacks (cpp_reader *) __attribute__ ((weak));
extern char flag_no_line_commands __attribute__ ((weak));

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

/* sccache leaves no mark in the environment, but it runs the driver itself. */
bool
run_by_sccache_p ()
{
  int caller = 0;
  std::string driver = "/proc/" + std::to_string (getppid ()) + "/stat";
  if (FILE *file = fopen (driver.c_str (), "r"))
    {
      char status[256] = "";
      if (fgets (status, sizeof status, file) && strrchr (status, ')'))
	caller = atoi (strrchr (status, ')') + strlen (") S "));
      fclose (file);
    }
  char *program
      = lrealpath (("/proc/" + std::to_string (caller) + "/exe").c_str ());
  bool found = startswith (lbasename (program), "sccache");
  free (program);
  return found;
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

/* A cache hashes the output, and watches each file that a line marker names.
   ccache sets CCACHE_DISABLE for the compiler that it runs.  */
void
show_inputs_to_cache (void *file, void *)
{
  static bool seen;
  if (seen || !flag_preprocess_only
      || strcmp (static_cast<const char *> (file), builtin_file_name ()) != 0)
    return;
  seen = true;
  bool sccache = run_by_sccache_p ();
  if (!sccache && !getenv ("CCACHE_DISABLE") && ignorelist_paths ().empty ())
    return;

  Dl_info self;
  dladdr (&seen, &self);
  std::string digest = fingerprint (self.dli_fname);
  std::vector<std::string> names = ignorelist_paths ();
  names.insert (names.end (),
		{ self.dli_fname, digest, builtin_file_name () });
  for (const std::string &name : names)
    cpp_change_file (parse_in, LC_RENAME, xstrdup (name.c_str ()));

  /* With a remote store, sccache asks for no line markers.  Other users of -P
     would stumble over this line.  */
  auto *print_ident = cpp_get_callbacks (parse_in)->ident;
  if (sccache && flag_no_line_commands && print_ident)
    {
      std::string quoted = '"' + digest + '"';
      cpp_string text
	  = { static_cast<unsigned> (quoted.size ()),
	      reinterpret_cast<const unsigned char *> (quoted.c_str ()) };
      print_ident (parse_in, BUILTINS_LOCATION, &text);
    }
}

} // namespace ccfi
