/* The ignorelist, in the syntax of Clang's sanitizer lists.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/ignorelist.h"

#include "plugin/globs.h"
#include "plugin/options.h"

#include "cpplib.h"

#include <fnmatch.h>
#include <iconv.h>
#include <regex.h>

/* Only the C family has these, and lto1 must be able to load us.  */
extern cpp_reader *parse_in __attribute__ ((weak));
extern mkdeps *cpp_get_deps (cpp_reader *) __attribute__ ((weak));
extern void deps_add_dep (mkdeps *, const char *) __attribute__ ((weak));

namespace ccfi
{
namespace
{

/* A glob, or else a regular expression.  */
struct pattern
{
  std::string glob;
  const regex_t *expression;

  bool
  matches_p (const char *name) const
  {
    return (expression ? regexec (expression, name, 0, nullptr, 0)
		       : fnmatch (glob.c_str (), name, 0))
	   == 0;
  }
};

struct entry
{
  pattern names;
  exemptions effect;
};

/* By their prefix.  */
std::map<std::string, std::vector<entry>> entries;
std::vector<std::string> paths;
std::string all_text;
std::vector<list_summary> summaries;
/* Each function asks, and a tuned list is long.  */
bool has_fast, all_fast, has_secrets;

/* Return the protections that an entry with PREFIX can bear on.  */
unsigned
reach_of (const std::string &prefix)
{
  if (prefix == "src" || prefix == "fun" || prefix == "alloc")
    return PROTECT_ALL;
  if (prefix == "type")
    return PROTECT_POINTERS | CCFI_PROTECT_OPS;
  return prefix == "field" || prefix == "global"
	     ? CCFI_PROTECT_FPTR | CCFI_PROTECT_OPS
	     : 0;
}

/* Return where the category begins in TEXT, at its equals sign.  One that is
   escaped or in brackets is part of the pattern, as in a C++ operator.  */
size_t
find_category (const std::string &text)
{
  size_t equals = std::string::npos;
  for (size_t at = 0; at < text.size ();
       at += std::max<size_t> (glob_element_length (&text[at]), 1))
    if (text[at] == '=')
      equals = at;
  bool in_operator
      = equals != std::string::npos && text.find ("operator") < equals
	&& text.find_first_not_of ("*,}", equals + 1) != equals + 1;
  return in_operator ? std::string::npos : equals;
}

/* Drop what may come before a name in C++, or in Clang's names of types.  */
std::string
without_keyword (const std::string &prefix, std::string name)
{
  for (const std::string keyword : { "struct", "class", "union" })
    if (startswith (name.c_str (), (keyword + ' ').c_str ())
	|| (prefix == "type"
	    && startswith (name.c_str (), (keyword + '.').c_str ())))
      name = trimmed (name.substr (keyword.size () + 1));
  return startswith (name.c_str (), "::") ? name.substr (2) : name;
}

/* Only the name of an operator has these.  */
#define PUNCTUATION "[()<>|&^+,;=#/\"'`]"
#define OPERATOR "(^|[^[:alnum:]_])operator"

const char not_a_glob[]
    = "can match no name: write a glob, with no quotes, parameters or "
      "template arguments, and choices as {a,b}";

/* The shapes of globs that can fit no name of some kinds.  */
const struct
{
  const char *prefixes, *shape, *problem;
} futile_shapes[] = {
  { "src", "/$", "names a directory; put a star after it" },
  { "src", "^[\"'].*[\"']$", "has quotes; write the path as it is" },
  { "type", "^_ZT", "names a type by its symbol; give its name" },
  { "type field global", PUNCTUATION "|[ \t]", not_a_glob },
  { "type global", "\\.", not_a_glob },
  { "field", "\\..*\\.",
    "has a path of fields; give only the structure that "
    "has the field itself" },
  { "fun type field global", "(^|[^:*?]):([^:*?]|$)", not_a_glob },
  { "fun", "\\.\\*", not_a_glob },
  { "fun", "\\.(part|isra|constprop|cold|lto_priv)",
    "names a part or a copy of a function; give the function itself" },
  { "fun", OPERATOR " +" PUNCTUATION,
    "has a space after \"operator\"; leave it out" },
  { "fun", OPERATOR "(\\(\\) *|[^[:alnum:]_ (*?][^ (]* *| [[:alnum:]_]+)\\(",
    not_a_glob },
};

/* In a function's name, up to the keyword of an operator.  A star may stand
   for that keyword, as in "*==".  */
const char stray_punctuation[]
    = "^[^*]*(" PUNCTUATION "|[ \t])|[[:alnum:]_] *" PUNCTUATION
      "|" PUNCTUATION " *[[:alpha:]_]";

/* Return where the expression SHAPE first matches in TEXT, or npos.  */
size_t
find_shape (const std::string &text, const char *shape)
{
  static std::map<const char *, regex_t> compiled;
  if (!compiled.count (shape))
    regcomp (&compiled[shape], shape, REG_EXTENDED);
  regmatch_t match;
  return regexec (&compiled[shape], text.c_str (), 1, &match, 0) == 0
	     ? match.rm_so
	     : std::string::npos;
}

/* Return why GLOB can fit no name of the kind PREFIX, or null.  */
const char *
futility_of (const std::string &prefix, const std::string &glob)
{
  /* What is escaped or in brackets is meant.  */
  std::string plain;
  for (size_t at = 0, length; at < glob.size (); at += length)
    {
      length = std::max<size_t> (glob_element_length (&glob[at]), 1);
      plain += length == 1 ? glob[at] : '?';
    }
  for (auto [prefixes, shape, problem] : futile_shapes)
    if (strstr (prefixes, prefix.c_str ())
	&& find_shape (plain, shape) != std::string::npos)
      return problem;
  if (prefix != "fun")
    return nullptr;
  size_t keyword = find_shape (plain, OPERATOR "([^[:alnum:]_]|$)");
  return find_shape (plain.substr (0, keyword), stray_punctuation)
		 != std::string::npos
	     ? not_a_glob
	     : nullptr;
}

/* Return why an entry with PREFIX cannot have that EFFECT in SECTION, or null.
 */
const char *
misfit_of (const exemptions &effect, const std::string &prefix,
	   unsigned section)
{
  bool code = reach_of (prefix) == PROTECT_ALL;
  if (effect.gate)
    return prefix == "fun" ? nullptr
			   : "makes a gate of what is no function; only fun: "
			     "takes =gate";
  if (effect.frees)
    return prefix == "fun" ? nullptr
			   : "says that what is no function frees blocks; "
			     "only fun: takes =frees";
  if (effect.secret)
    return prefix == "global" || prefix == "alloc"
	       ? nullptr
	       : "makes a secret of what is no variable or block; only "
		 "global: and alloc: take =secret";
  if (prefix == "alloc")
    return "lacks =secret, which is all that alloc: takes";
  if (effect.table)
    return prefix == "type" ? nullptr
			    : "makes a table of what is no structure; only "
			      "type: takes =ops";
  if (effect.protected_data)
    return code ? "protects what is no data; only type:, field: and global: "
		  "take =protected"
		: nullptr;
  if (!effect.any () && !effect.fast)
    return "has a category other than =loose, =fast, =ops, =protected, "
	   "=secret, =gate and =frees; write \\= for an equals sign in a name";
  if (effect.fast && !code)
    return "gives a level to what is no code; only src: and fun: take =fast";
  if (effect.fast && (section & PROTECT_DEFAULT) != PROTECT_DEFAULT)
    return "gives a level to only some of a function's checks; put it before "
	   "the first section, or under [*]";
  if (section == CCFI_PROTECT_RETURN && (effect.loose || !code))
    return "cannot apply to return addresses, which take only src: and fun: "
	   "with no category";
  return section & reach_of (prefix)
	     ? nullptr
	     : "cannot apply to vtable pointers, which take only src:, fun: "
	       "and type:";
}

/* GCC keeps every identifier in UTF-8, whatever the source's encoding.  */
bool
utf8_p (std::string text)
{
  static iconv_t converter = iconv_open ("UTF-8", "UTF-8");
  std::string copy = text;
  char *from = text.data (), *to = copy.data ();
  size_t left = text.size (), room = left;
  return iconv (converter, &from, &left, &to, &room) == 0;
}

/* Reads one file, line by line.  */
class list_reader
{
public:
  explicit list_reader (const char *path) : m_path (path)
  {
  }

  void read (const std::string &contents);

private:
  void read_line (const std::string &whole);
  void read_heading ();
  void read_entry ();
  std::vector<pattern> read_patterns (const std::string &text);
  std::vector<pattern> read_expression (const std::string &text);

  void
  reject (const std::string &problem) const
  {
    const size_t shown = 200;
    error_at (UNKNOWN_LOCATION, "%s:%u: %qs %s", m_path, m_number,
	      m_line.substr (0, shown).c_str (), problem.c_str ());
  }

  const char *m_path;
  std::string m_line;
  unsigned m_number = 0;
  unsigned m_section = PROTECT_ALL;
  bool m_expressions = false;
  brace_expander m_braces;
  list_summary m_summary;
};

/* As in Clang, a star is short for ".*", and all of the name must match.  */
std::vector<pattern>
list_reader::read_expression (const std::string &text)
{
  std::string source = "^(";
  unsigned groups = 0;
  for (size_t at = 0, length; at < text.size (); at += length)
    {
      length = std::max<size_t> (glob_element_length (&text[at]), 1);
      source += text[at] == '*' ? ".*" : text.substr (at, length);
      groups += text[at] == '(';
      /* regcomp multiplies out counts, and recurses for groups.  */
      if (text[at] == '{' || groups > 32)
	{
	  reject ("is past the limits for a regular expression, which are 32 "
		  "groups and no braces");
	  return {};
	}
    }

  auto *expression = new regex_t;
  int failure = regcomp (expression, (source + ")$").c_str (),
			 REG_EXTENDED | REG_NOSUB);
  if (!failure)
    return { { "", expression } };
  char reason[100];
  regerror (failure, expression, reason, sizeof reason);
  delete expression;
  reject (std::string ("is no regular expression: ") + reason);
  return {};
}

/* Return none, after an error, if TEXT is bad.  */
std::vector<pattern>
list_reader::read_patterns (const std::string &text)
{
  if (m_expressions)
    return read_expression (text);
  std::vector<pattern> patterns;
  for (const std::string &glob : m_braces.expand (text))
    patterns.push_back ({ glob, nullptr });
  if (m_braces.problem ())
    reject (m_braces.problem ());
  return patterns;
}

void
list_reader::read_heading ()
{
  /* After a bad heading, the entries need draw no errors of their own.  */
  m_section = PROTECT_ALL;
  if (m_line.back () != ']')
    return reject ("lacks its closing bracket");

  m_summary.lines.push_back ({ "", m_line });
  std::string inside = m_line.substr (1, m_line.size () - 2);
  unsigned section = 0;
  /* A regular expression has its own use for the bar.  */
  for (const std::string &choice : split (inside, m_expressions ? '\n' : '|'))
    for (const pattern &each : read_patterns (trimmed (choice)))
      {
	unsigned matched = 0;
	for (auto [name, protection] : protection_names)
	  matched |= each.matches_p (name) ? protection : 0;
	if (!matched)
	  return reject (
	      "names a section other than return, fptr, vptr and ops");
	section |= matched;
      }
  m_section = section ? section : PROTECT_ALL;
}

void
list_reader::read_entry ()
{
  size_t colon = m_line.find (':');
  std::string prefix = trimmed (m_line.substr (0, colon));
  if (colon == std::string::npos || !reach_of (prefix))
    return reject (
	"starts with none of src:, fun:, type:, field:, global: and alloc:");

  std::string text = m_line.substr (colon + 1);
  m_summary.lines.push_back ({ prefix + ':', trimmed (text) });
  size_t equals = find_category (text);
  std::string category
      = equals == std::string::npos ? "" : trimmed (text.substr (equals + 1));
  exemptions effect;
  effect.unchecked = equals == std::string::npos ? m_section : 0;
  effect.loose = category == "loose" ? m_section : 0;
  effect.fast = category == "fast";
  effect.table = category == "ops";
  effect.protected_data = category == "protected";
  effect.secret = category == "secret";
  effect.gate = category == "gate";
  effect.frees = category == "frees";
  if (const char *problem = misfit_of (effect, prefix, m_section))
    return reject (problem);
  has_fast |= effect.fast;
  has_secrets |= effect.secret || effect.gate || effect.frees;

  text = trimmed (text.substr (0, equals));
  if (prefix != "src")
    text = without_keyword (prefix, text);
  if (text.empty ())
    return reject ("has no pattern");
  all_fast |= effect.fast && text == "*";
  if (prefix != "src" && !utf8_p (text))
    return reject ("has a name that is not UTF-8; save the list as UTF-8");
  /* U+2000 to U+203F.  */
  if (prefix != "src" && text.find ("\xe2\x80") != std::string::npos)
    return reject ("has a typographic quote, dash or space");
  for (const pattern &each : read_patterns (text))
    {
      if (const char *problem
	  = futility_of (prefix == "alloc" ? "fun" : prefix, each.glob))
	return reject (problem);
      entries[prefix].push_back ({ each, effect });
    }
}

void
list_reader::read_line (const std::string &whole)
{
  if (++m_number == 1 && trimmed (whole) == "#!special-case-list-v1")
    m_expressions = true;

  /* A comment starts a line, or follows a space.  */
  m_line = " " + whole;
  m_line = trimmed (
      m_line.substr (0, std::min (m_line.find (" #"), m_line.find ("\t#"))));
  if (m_line.empty ())
    return;
  /* A no-break space, a zero-width one, a second file's byte order mark, the
     end of a DOS file, and a terminal's escape.  */
  for (const char *unseen :
       { "\xc2\xa0", "\xe2\x80\x8b", "\xef\xbb\xbf", "\x1a", "\x1b" })
    if (m_line.find (unseen) != std::string::npos)
      return reject ("has an invisible character; type the line again");
  if (m_line[0] == '[')
    read_heading ();
  else
    read_entry ();
}

void
list_reader::read (const std::string &contents)
{
  if (contents.find ('\0') != std::string::npos)
    {
      error_at (UNKNOWN_LOCATION,
		"%s: the ignorelist has null bytes; save it as UTF-8", m_path);
      return;
    }
  const char byte_order_mark[] = "\xef\xbb\xbf";
  const char *next = contents.c_str ();
  if (startswith (next, byte_order_mark))
    next += strlen (byte_order_mark);

  while (*next)
    {
      const char *end = next + strcspn (next, "\r\n");
      read_line ({ next, end });
      next = end + (startswith (end, "\r\n") ? 2 : *end != '\0');
    }
  if (m_summary.lines.empty ())
    return;
  m_summary.lines.insert (
      m_summary.lines.begin (),
      { "#!special-case-list-", m_expressions ? "v1" : "v2" });
  summaries.push_back (std::move (m_summary));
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
  /* A null byte settles it, however much may follow.  */
  for (int c = EOF; file && c != '\0' && (c = getc (file)) != EOF;)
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

const std::vector<list_summary> &
ignorelist_summaries ()
{
  return summaries;
}

bool
ignorelist_has_p (const char *prefix)
{
  return entries.count (prefix);
}

bool
ignorelist_has_fast_p ()
{
  return has_fast;
}

bool
ignorelist_all_fast_p ()
{
  return all_fast;
}

bool
ignorelist_has_secrets_p ()
{
  return has_secrets;
}

void
consult_ignorelist (const char *prefix, const std::string &name,
		    exemptions &found)
{
  if (name.empty () || !ignorelist_has_p (prefix))
    return;
  for (const entry &each : entries[prefix])
    if (each.names.matches_p (name.c_str ()))
      {
	found.unchecked |= each.effect.unchecked;
	found.loose |= each.effect.loose;
	found.fast |= each.effect.fast;
	found.table |= each.effect.table;
	found.protected_data |= each.effect.protected_data;
	found.secret |= each.effect.secret;
	found.gate |= each.effect.gate;
	found.frees |= each.effect.frees;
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
