/* The braces of a glob, which fnmatch does not know.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_GLOBS_H
#define CCFI_GLOBS_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Return TEXT with no space at either end.  */
std::string trimmed (const std::string &text);

/* Return the length of the character, escape or bracket expression that GLOB
   starts with, or 0 if that is cut short.  */
size_t glob_element_length (const char *glob);

/* Expands the globs of one list, which share a limit.

   FNM_EXTMATCH would need no expansion, but it takes as long to match, and
   "a*@(|b)" does not fit "a".  */
class brace_expander
{
public:
  /* Return the globs that GLOB's groups like {a,b} stand for; or none, with a
     problem.  */
  std::vector<std::string> expand (const std::string &glob);

  /* The end of a sentence about the last glob, or null.  */
  const char *
  problem () const
  {
    return m_problem;
  }

private:
  using globs = std::vector<std::string>;

  globs read_sequence (unsigned depth);
  globs read_group (unsigned depth);
  std::string read_plain (unsigned depth);
  void multiply (globs &heads, const globs &tails);
  bool fits_p (size_t bytes);

  const char *m_next = nullptr;
  const char *m_problem = nullptr;
  size_t m_spent = 0;
};

} // namespace ccfi

#endif
