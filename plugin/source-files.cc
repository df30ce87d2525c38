/* The file that a declaration really is in, and whose that file is.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/source-files.h"

#include "cpplib.h"
#include "incpath.h"

/* Only the C family has this, and lto1 must be able to load us.  */
extern cpp_dir *get_added_cpp_dirs (incpath_kind) __attribute__ ((weak));

namespace ccfi
{
namespace
{

/* One reading of a file by the preprocessor.  */
struct inclusion
{
  std::string file;
  /* Null for the file being compiled, and for a precompiled header.  */
  const inclusion *includer;
  /* Whether GCC took it for a system header from its first line on.  */
  bool system;
  /* Whether that may be only because its includer was one.  */
  bool inherits;
};

/* The inclusion that each ordinary line map belongs to.  */
std::vector<const inclusion *> inclusions;

/* A precompiled header's maps come before those of this file.  */
const inclusion *compiled_file;

void
follow_line_maps ()
{
  for (size_t i = inclusions.size (); i < LINEMAPS_ORDINARY_USED (line_table);
       i++)
    {
      const line_map_ordinary *map
	  = LINEMAPS_ORDINARY_MAP_AT (line_table, 0) + i;
      const inclusion *current = i ? inclusions.back () : nullptr;
      if (!current || (map->reason == LC_ENTER && MAIN_FILE_P (map)))
	current = compiled_file
	    = new inclusion{ map->to_file, nullptr, false, false };
      else if (map->reason == LC_ENTER)
	current = new inclusion{ map->to_file, current, map->sysp != 0,
				 map[-1].sysp != 0 };
      else if (map->reason == LC_LEAVE && current->includer)
	current = current->includer;
      inclusions.push_back (current);
    }
}

location_t
declaration_point (tree decl)
{
  return linemap_resolve_location (line_table, DECL_SOURCE_LOCATION (decl),
				   LRK_MACRO_EXPANSION_POINT, nullptr);
}

/* Return null if POINT is in no file, or no preprocessor has read it.  */
const inclusion *
inclusion_at (location_t point)
{
  const line_map *map = linemap_lookup (line_table, point);
  if (!map || !&get_added_cpp_dirs)
    return nullptr;
  follow_line_maps ();
  return inclusions[linemap_check_ordinary (map)
		    - LINEMAPS_ORDINARY_MAP_AT (line_table, 0)];
}

/* Return PATH with no links or dots in it, and a slash at its end.  */
std::string
real_directory (const std::string &path)
{
  char *real = lrealpath (path.empty () ? "." : path.c_str ());
  std::string directory = real;
  free (real);
  return directory.back () == '/' ? directory : directory + '/';
}

std::string
directory_of (const std::string &file)
{
  return real_directory (file.substr (0, file.rfind ('/') + 1));
}

bool
exists_p (const std::string &path)
{
  return access (path.c_str (), F_OK) == 0;
}

/* Whether DIRECTORY has the top of glibc's headers.  */
bool
libc_directory_p (const std::string &directory)
{
  return exists_p (directory + "gnu-versions.h");
}

/* Whether FILE lies below a directory of system headers that is WANTED.  */
template <class Predicate>
bool
below_system_directory_p (const std::string &file, Predicate wanted)
{
  std::string directory = directory_of (file);
  for (cpp_dir *each = get_added_cpp_dirs (INC_SYSTEM); each;
       each = each->next)
    {
      std::string top = real_directory (each->name);
      if (startswith (directory.c_str (), top.c_str ()) && wanted (top))
	return true;
    }
  return false;
}

/* Whether FILE is where packages are installed, here or in the sysroot.
   pkg-config names such directories with a plain -I.  */
bool
in_installed_place_p (const std::string &file)
{
  std::string directory = directory_of (file);
  for (const char *place :
       { "/usr/include/", "/usr/local/include/", "/usr/lib/", "/usr/lib64/" })
    if (startswith (directory.c_str (), place))
      return true;
  return below_system_directory_p (file, libc_directory_p);
}

bool
precompiled_p (const inclusion *header)
{
  while (header->includer)
    header = header->includer;
  return header != compiled_file;
}

/* Whether HEADER is the system's by its place.  GCC's flag may say more:
   CMake precompiles a project's headers below "#pragma GCC system_header".
   And it may say less, where a system header is itself precompiled.  */
bool
system_header_p (const inclusion *header)
{
  if (!header->system && !precompiled_p (header))
    return false;
  if (header->system
      && (!header->inherits || system_header_p (header->includer)))
    return true;
  return below_system_directory_p (header->file,
				   [] (const std::string &) { return true; });
}

bool
listed_p (const char *name, std::initializer_list<const char *> names)
{
  return std::any_of (names.begin (), names.end (), [name] (const char *each) {
    return strcmp (name, each) == 0;
  });
}

/* Others have headers of the same names, so look for glibc's beside it.  */
bool
libc_header_p (const std::string &file)
{
  std::string directory = directory_of (file);
  size_t bits = directory.rfind ("/bits/");
  if (bits != std::string::npos
      && exists_p (directory.substr (0, bits) + "/gnu/stubs.h"))
    return true;
  return listed_p (lbasename (file.c_str ()),
		   { "aio.h", "argp.h", "error.h", "fts.h", "gconv.h",
		     "glob.h", "link.h", "obstack.h", "printf.h",
		     "pthread.h" })
	 && libc_directory_p (directory);
}

/* An amalgamation includes files with the suffixes that GCC compiles.  */
bool
source_suffix_p (const char *file)
{
  const char *suffix = strrchr (file, '.');
  return suffix
	 && listed_p (suffix, { ".c", ".cc", ".cp", ".cxx", ".cpp", ".c++",
				".C", ".CPP" });
}

file_kind
classify (const inclusion *read)
{
  if (read == compiled_file)
    return file_kind::source;
  if (system_header_p (read) || in_installed_place_p (read->file))
    return libc_header_p (read->file) ? file_kind::libc_header
				      : file_kind::installed_header;
  return source_suffix_p (read->file.c_str ()) ? file_kind::source
					       : file_kind::package_header;
}

file_kind
kind_of (const inclusion *read)
{
  static std::map<const inclusion *, file_kind> kinds;
  auto [known, added] = kinds.try_emplace (read);
  if (added)
    known->second = classify (read);
  return known->second;
}

} // namespace

const char *
file_of (tree decl)
{
  const inclusion *read = inclusion_at (declaration_point (decl));
  if (!read)
    return DECL_SOURCE_FILE (decl);
  return read == compiled_file ? main_input_filename : read->file.c_str ();
}

file_kind
kind_of_file (tree decl)
{
  location_t point = declaration_point (decl);
  const inclusion *read = inclusion_at (point);
  if (!read)
    return file_kind::installed_header;
  /* The file has said so itself, by the pragma.  */
  if (!read->system && in_system_header_at (point))
    return file_kind::installed_header;

  return kind_of (read);
}

std::vector<const char *>
package_headers_of (tree decl)
{
  std::vector<const char *> files;
  if (kind_of_file (decl) == file_kind::package_header)
    for (const inclusion *read = inclusion_at (declaration_point (decl));
	 read && kind_of (read) == file_kind::package_header;
	 read = read->includer)
      files.push_back (read->file.c_str ());
  return files;
}

} // namespace ccfi
