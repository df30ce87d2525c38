/* Recording the ignorelists in the object, for ccfi-check to show.  They are
   strings in a section like .comment: the linker keeps one of each, strip
   leaves them, and they take no room in the process.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/list-record.h"

#include "plugin/ignorelist.h"

#include "file-prefix-map.h"
#include "output.h"

namespace ccfi
{
namespace
{

/* In numbers, so that no reader of assembly takes a name in TEXT for a
   register or a symbol.  */
std::string
bytes_directive (const std::string &text)
{
  std::string directive;
  for (unsigned char byte : text)
    directive
	+= (directive.empty () ? "\t.byte " : ",") + std::to_string (byte);
  return directive + '\n';
}

std::string
assembly_for_lists ()
{
  std::string assembly
      = "\t.pushsection " CCFI_IGNORELIST_SECTION ",\"MS\",@progbits,1\n"
	"\t.byte 0\n";
  for (const list_summary &list : ignorelist_summaries ())
    {
      for (const auto &[prefix, rest] : list.lines)
	{
	  /* A reproducible build maps its directory away.  */
	  const char *shown = prefix == "src:"
				  ? remap_debug_filename (rest.c_str ())
				  : rest.c_str ();
	  assembly += bytes_directive (prefix + shown + '\n');
	}
      assembly += "\t.byte 0\n";
    }
  return assembly + "\t.popsection\n";
}

} // namespace

void
record_ignorelists ()
{
  /* A fat object has written them with its top-level assembly.  */
  if (!flag_generate_lto || ignorelist_summaries ().empty ())
    fputs (assembly_for_lists ().c_str (), asm_out_file);
}

void
send_ignorelists_to_link (void *, void *)
{
  if (!flag_generate_lto || ignorelist_summaries ().empty ())
    return;
  std::string assembly = assembly_for_lists ();
  symtab->finalize_toplevel_asm (
      build_string (assembly.size () + 1, assembly.c_str ()));
}

} // namespace ccfi
