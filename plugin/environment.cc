/* The target and the language that GCC has been asked for.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/environment.h"

#include "plugin/options.h"

#include "cpplib.h"

/* Only the C family has these, and lto1 must be able to load us.  */
extern cpp_reader *parse_in __attribute__ ((weak));
extern cpp_options *cpp_get_options (cpp_reader *) __attribute__ ((weak));
extern void cpp_force_token_locations (cpp_reader *, location_t)
    __attribute__ ((weak));
extern void cpp_define_unused (cpp_reader *, const char *)
    __attribute__ ((weak));

namespace ccfi
{
namespace
{

/* Return why the target cannot be protected, or null.  */
const char *
target_obstacle ()
{
  if (!TARGET_LP64)
    return "32-bit code (-m32, -mx32 or -m16): it supports only x86-64";
  if (ix86_cmodel == CM_KERNEL)
    return "kernel code (-mcmodel=kernel): its runtime needs a process";
  if (!TARGET_SSE2)
    return "code without SSE2 (-mno-sse2 or -mgeneral-regs-only): the MAC "
	   "needs the vector registers";
  if (flag_split_stack > 0)
    return "split stacks (-fsplit-stack): they move a frame after its entry";
  return nullptr;
}

} // namespace

void
check_environment ()
{
  if (const char *obstacle = target_obstacle ())
    fatal_error (UNKNOWN_LOCATION, "ccfi cannot protect %s", obstacle);

  if (!lang_GNU_C () && !lang_GNU_CXX () && !in_lto_p
      && (options.protections & PROTECT_POINTERS))
    {
      options.protections &= CCFI_PROTECT_RETURN;
      inform (UNKNOWN_LOCATION, "ccfi protects only return addresses in %s",
	      lang_hooks.name);
    }
}

void
define_feature_macro (void *file, void *)
{
  /* Any earlier, the debug output that -g3 needs has not begun.  Preprocessed
     input has had the macro, and takes no directive in the middle of its own.
   */
  static bool defined;
  if (defined
      || strcmp (static_cast<const char *> (file), builtin_file_name ()) != 0
      || cpp_get_options (parse_in)->preprocessed)
    return;
  defined = true;
  cpp_force_token_locations (parse_in, BUILTINS_LOCATION);
  if (!target_obstacle ())
    cpp_define_unused (parse_in, "__CCFI__=1");
  if (!target_obstacle () && pinned_p ())
    cpp_define_unused (parse_in, "__CCFI_PINNED__=1");
}

} // namespace ccfi
