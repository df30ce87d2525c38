/* The ignorelist, in the syntax of Clang's sanitizer lists.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_IGNORELIST_H
#define CCFI_IGNORELIST_H

#include "plugin/gcc.h"

namespace ccfi
{

/* What the list says of something, as sets of ccfi_protection bits.  */
struct exemptions
{
  unsigned unchecked = 0;
  unsigned loose = 0;
  bool fast = false;
  /* These ask for more checks.  */
  bool table = false;
  bool protected_data = false;
  bool secret = false;
  bool gate = false;
  bool frees = false;

  unsigned
  any () const
  {
    return unchecked | loose;
  }
};

/* Add the file at PATH to the list.  Each bad line is an error.  */
void read_ignorelist (const char *path);

/* The lists that have been read, and all that they hold.  */
const std::vector<std::string> &ignorelist_paths ();
const std::string &ignorelist_text ();

/* The lines of one list that have an effect.  The first names its syntax.  */
struct list_summary
{
  struct line
  {
    std::string prefix; /* With its colon; empty for a heading.  */
    std::string rest;
  };
  std::vector<line> lines;
};

const std::vector<list_summary> &ignorelist_summaries ();

/* Whether any entry has PREFIX, so that names for it are worth making.  */
bool ignorelist_has_p (const char *prefix);

/* Whether any entry has the category "fast", and whether one such fits every
   function.  */
bool ignorelist_has_fast_p ();
bool ignorelist_all_fast_p ();

/* Whether any has the category "secret", "gate" or "frees".  */
bool ignorelist_has_secrets_p ();

/* Add to FOUND what the entries with PREFIX say of NAME.  */
void consult_ignorelist (const char *prefix, const std::string &name,
			 exemptions &found);

/* A callback that names the files in -MD output.  */
void add_ignorelists_to_dependencies (void *, void *);

} // namespace ccfi

#endif
