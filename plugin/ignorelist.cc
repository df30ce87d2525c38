/* The ignorelist, in the syntax of Clang's sanitizer lists.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/ignorelist.h"

#include "plugin/options.h"

#include "cpplib.h"

#include <fnmatch.h>

/* Only the C family has these, and lto1 must be able to load us.  */
extern cpp_reader *parse_in __attribute__ ((weak));
extern mkdeps *cpp_get_deps (cpp_reader *) __attribute__ ((weak));
extern void deps_add_dep (mkdeps *, const char *) __attribute__ ((weak));

namespace ccfi
{
namespace
{

struct entry
{
  std::string prefix;
  std::string glob;
  exemptions effect;
};

std::vector<entry> entries;
std::vector<std::string> paths;
std::string all_text;

std::string
trimmed (const std::string &text)
{
  const char spaces[] = " \t\r\f\v";
  size_t first = text.find_first_not_of (spaces);
  return first == std::string::npos
	     ? ""
	     : text.substr (first, text.find_last_not_of (spaces) - first + 1);
}

/* Return the globs that GLOB's groups like {a,b} stand for.  */
std::vector<std::string>
expand_braces (const std::string &glob)
{
  size_t open = glob.find ('{');
  size_t close = glob.find ('}', open);
  if (close == std::string::npos)
    return { glob };
  std::vector<std::string> globs;
  for (const std::string &choice :
       split (glob.substr (open + 1, close - open - 1), ','))
    for (const std::string &rest : expand_braces (glob.substr (close + 1)))
      globs.push_back (glob.substr (0, open).append (choice).append (rest));
  return globs;
}

/* Whether each OPEN in GLOB is closed.  */
bool
balanced_p (const std::string &glob, char open, char close)
{
  size_t last = glob.rfind (open);
  return last == std::string::npos || (last > 0 && glob[last - 1] == '\\')
	 || glob.find (close, last) != std::string::npos;
}

/* Reads one file, line by line.  */
class list_reader
{
public:
  explicit list_reader (const char *path) : m_path (path)
  {
  }

  void read (std::string contents);

private:
  void read_heading (const std::string &line);
  void read_entry (const std::string &line);

  void
  reject (const std::string &line, const char *problem) const
  {
    error_at (UNKNOWN_LOCATION, "%s:%u: %qs %s", m_path, m_line, line.c_str (),
	      problem);
  }

  const char *m_path;
  unsigned m_line = 0;
  unsigned m_section = PROTECT_ALL;
};

void
list_reader::read_heading (const std::string &line)
{
  m_section = 0;
  if (line.back () == ']')
    for (const std::string &choice :
	 split (line.substr (1, line.size () - 2), '|'))
      for (const std::string &glob : expand_braces (choice))
	{
	  unsigned matched = protections_matching (trimmed (glob));
	  if (!matched)
	    {
	      reject (line,
		      "names a section other than return, fptr and vptr");
	      return;
	    }
	  m_section |= matched;
	}
  else
    reject (line, "lacks its closing bracket");
}

void
list_reader::read_entry (const std::string &line)
{
  size_t colon = line.find (':');
  std::string prefix = trimmed (line.substr (0, colon));
  if (colon == std::string::npos
      || (prefix != "src" && prefix != "fun" && prefix != "type"
	  && prefix != "field" && prefix != "global"))
    {
      reject (line,
	      "starts with none of src:, fun:, type:, field: and global:");
      return;
    }

  /* The name of a C++ operator may end in an equals sign of its own.  */
  std::string glob = line.substr (colon + 1);
  size_t equals = glob.rfind ('=');
  bool categorised = equals != std::string::npos
		     && (equals + 1 < glob.size ()
			 || glob.find ("operator") == std::string::npos);
  std::string category = categorised ? trimmed (glob.substr (equals + 1)) : "";
  glob = trimmed (categorised ? glob.substr (0, equals) : glob);

  for (const char *keyword : { "struct ", "class ", "union " })
    if (startswith (glob.c_str (), keyword))
      glob = trimmed (glob.substr (strlen (keyword)));

  if (categorised && category != "loose")
    reject (line, "has a category other than =loose");
  else if (glob.empty ())
    reject (line, "has no pattern");
  else if (!balanced_p (glob, '[', ']') || !balanced_p (glob, '{', '}'))
    reject (line, "has a bracket or brace that is not closed");
  else if (m_section == CCFI_PROTECT_RETURN
	   && (categorised || (prefix != "src" && prefix != "fun")))
    reject (line, "cannot apply to return addresses, which take only src: and "
		  "fun: with no category");
  else
    for (const std::string &each : expand_braces (glob))
      entries.push_back ({ prefix, each,
			   categorised ? exemptions{ 0, m_section }
				       : exemptions{ m_section, 0 } });
}

void
list_reader::read (std::string contents)
{
  if (contents.find ('\0') != std::string::npos)
    {
      error_at (UNKNOWN_LOCATION,
		"%s: the ignorelist has null bytes; save it as UTF-8", m_path);
      return;
    }
  const char byte_order_mark[] = "\xef\xbb\xbf";
  if (startswith (contents.c_str (), byte_order_mark))
    contents.erase (0, strlen (byte_order_mark));
  bool old_mac = contents.find ('\n') == std::string::npos;

  for (const std::string &whole : split (contents, old_mac ? '\r' : '\n'))
    {
      m_line++;
      /* A comment starts a line, or follows a space.  */
      std::string line = " " + whole;
      line = trimmed (
	  line.substr (0, std::min (line.find (" #"), line.find ("\t#"))));
      if (line.empty ())
	continue;
      if (line[0] == '[')
	read_heading (line);
      else
	read_entry (line);
    }
}

} // namespace

void
read_ignorelist (const char *path)
{
  /* The functions have brought their verdicts along to link time.  */
  if (in_lto_p || startswith (lang_hooks.name, "GNU GIMPLE"))
    return;

  std::string contents;
  FILE *file = fopen (path, "rb");
  for (int c; file && (c = getc (file)) != EOF;)
    contents += static_cast<char> (c);
  if (!file || ferror (file))
    error_at (UNKNOWN_LOCATION, "cannot read the ignorelist %qs: %m", path);
  if (file)
    fclose (file);
  paths.emplace_back (path);
  all_text += contents + '\0';
  list_reader (path).read (contents);
}

const std::vector<std::string> &
ignorelist_paths ()
{
  return paths;
}

const std::string &
ignorelist_text ()
{
  return all_text;
}

bool
ignorelist_has_p (const char *prefix)
{
  return std::any_of (
      entries.begin (), entries.end (),
      [prefix] (const entry &each) { return each.prefix == prefix; });
}

void
consult_ignorelist (const char *prefix, const std::string &name,
		    exemptions &found)
{
  for (const entry &each : entries)
    if (each.prefix == prefix && !name.empty ()
	&& fnmatch (each.glob.c_str (), name.c_str (), 0) == 0)
      {
	found.unchecked |= each.effect.unchecked;
	found.loose |= each.effect.loose;
      }
}

void
add_ignorelists_to_dependencies (void *, void *)
{
  if (mkdeps *dependencies = &parse_in ? cpp_get_deps (parse_in) : nullptr)
    for (const std::string &path : paths)
      deps_add_dep (dependencies, path.c_str ());
}

} // namespace ccfi
