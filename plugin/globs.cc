/* The braces of a glob, which fnmatch does not know.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/globs.h"

namespace ccfi
{
namespace
{

/* The manual and the messages state these.  */
const unsigned MAX_DEPTH = 32;
const size_t MAX_BYTES = size_t{ 1 } << 20;

const char not_closed[] = "has a bracket or brace that is not closed";

/* Return the bytes that GLOBS would take, each on a line.  */
size_t
size_of (const std::vector<std::string> &globs)
{
  size_t bytes = 0;
  for (const std::string &glob : globs)
    bytes += glob.size () + 1;
  return bytes;
}

} // namespace

std::string
trimmed (const std::string &text)
{
  const char spaces[] = " \t\f\v";
  size_t first = text.find_first_not_of (spaces);
  return first == std::string::npos
	     ? ""
	     : text.substr (first, text.find_last_not_of (spaces) - first + 1);
}

size_t
glob_element_length (const char *glob)
{
  if (*glob == '\\')
    return glob[1] ? 2 : 0;
  if (*glob != '[')
    return 1;

  const char *next = glob + 1;
  next += *next == '!' || *next == '^';
  /* A bracket that comes first is a member.  "operator[]" has none.  */
  if (*next == ']' && !strchr (next + 1, ']'))
    return next + 1 - glob;
  for (const char *first = next; *next; next++)
    if (*next == ']' && next != first)
      return next + 1 - glob;
    else if (*next == '\\' && next[1])
      next++;
    else if (startswith (next, "[:") && strstr (next, ":]"))
      next = strstr (next, ":]") + 1;
  return 0;
}

bool
brace_expander::fits_p (size_t bytes)
{
  if (m_spent + bytes > MAX_BYTES)
    m_problem = "has braces that multiply past the limit for one list, which "
		"is 1 MiB of patterns";
  return !m_problem;
}

/* Put each of TAILS after each of HEADS.  */
void
brace_expander::multiply (globs &heads, const globs &tails)
{
  if (m_problem || (tails.size () == 1 && tails[0].empty ()))
    return;
  size_t count = heads.size () * tails.size ();
  if (count > 1
      && !fits_p (size_of (heads) * tails.size ()
		  + size_of (tails) * heads.size () - count))
    return;

  globs product;
  for (const std::string &head : heads)
    for (const std::string &tail : tails)
      product.push_back (head + tail);
  heads = std::move (product);
}

/* Read up to a group, or to the end of a choice within DEPTH groups.  */
std::string
brace_expander::read_plain (unsigned depth)
{
  const char *start = m_next;
  while (!m_problem && !strchr (depth ? "{,}" : "{", *m_next))
    if (*m_next == '\\' && (ISALNUM (m_next[1]) || !m_next[1]))
      m_problem = "has a backslash that escapes nothing; a path takes slashes";
    else if (size_t length = glob_element_length (m_next))
      m_next += length;
    else
      m_problem = not_closed;
  return { start, m_next };
}

brace_expander::globs
brace_expander::read_group (unsigned depth)
{
  if (depth > MAX_DEPTH)
    m_problem = "has braces that nest past the limit, which is 32 deep";
  globs choices;
  for (size_t bytes = 0; !m_problem && *m_next != '}';)
    {
      m_next++;
      globs more = read_sequence (depth);
      bytes += size_of (more);
      if (!m_problem && !*m_next)
	m_problem = not_closed;
      if (!m_problem && fits_p (bytes))
	for (const std::string &choice : more)
	  choices.push_back (trimmed (choice));
    }
  m_next += !m_problem;
  return choices;
}

brace_expander::globs
brace_expander::read_sequence (unsigned depth)
{
  globs result = { read_plain (depth) };
  while (!m_problem && *m_next == '{')
    {
      multiply (result, read_group (depth + 1));
      multiply (result, { read_plain (depth) });
    }
  return result;
}

std::vector<std::string>
brace_expander::expand (const std::string &glob)
{
  m_next = glob.c_str ();
  m_problem = nullptr;
  globs result = read_sequence (0);
  if (m_problem)
    return {};
  if (result.size () > 1)
    m_spent += size_of (result);
  return result;
}

} // namespace ccfi
