/* Globs with braces.  Each that they stand for is tried in turn, in one
   buffer. SPDX-License-Identifier: MIT  */

#include "libccfi/support/glob.h"

#include "libccfi/support/runtime.h"

#include <fnmatch.h>
#include <string.h>

struct search
{
  const char *name;
  unsigned choices;
  bool fits;
  char plain[CCFI_PATH_SIZE];
};

/* Return the length of the character, escape or bracket expression at GLOB. */
static size_t
element_length (const char *glob)
{
  if (glob[0] == '\\' && glob[1])
    return 2;
  const char *close
      = glob[0] == '[' && glob[1] ? strchr (glob + 2, ']') : NULL;
  return close ? (size_t)(close + 1 - glob) : 1;
}

/* Return the first of ENDS that is in no group that opens from GLOB on, or the
   final null.  */
static const char *
find_outside_groups (const char *glob, const char *ends)
{
  for (size_t depth = 0; *glob && (depth || !strchr (ends, *glob));
       glob += element_length (glob))
    if (*glob == '{')
      depth++;
    else if (*glob == '}' && depth)
      depth--;
  return glob;
}

/* Try each way to finish the USED bytes of the buffer with REST, which is
   within DEPTH groups.  */
static void
try_choices (struct search *search, size_t used, const char *rest,
	     size_t depth)
{
  while (*rest && search->choices <= CCFI_MAX_BRACE_CHOICES)
    if (*rest == '{')
      {
	/* Go on with the last choice here, so that recursion stays shallow. */
	depth++;
	for (const char *end;
	     *(end = find_outside_groups (++rest, ",}")) == ','; rest = end)
	  if (++search->choices <= CCFI_MAX_BRACE_CHOICES)
	    try_choices (search, used, rest, depth);
      }
    else if (depth && (*rest == ',' || *rest == '}'))
      {
	rest = find_outside_groups (rest, "}") + 1;
	depth--;
      }
    else
      for (size_t length = element_length (rest); length; length--)
	search->plain[used++] = *rest++;

  search->plain[used] = '\0';
  search->fits |= !*rest && fnmatch (search->plain, search->name, 0) == 0;
}

static bool
closed_p (const char *glob)
{
  for (; *glob; glob += element_length (glob))
    if (*glob == '{')
      {
	glob = find_outside_groups (glob + 1, "}");
	if (!*glob)
	  return false;
      }
  return true;
}

enum ccfi_glob_verdict
ccfi_match_glob (const char *glob, const char *name)
{
  if (!closed_p (glob))
    return CCFI_GLOB_NOT_CLOSED;

  /* A path may have braces of its own.  */
  struct search search;
  search.name = name;
  search.choices = 1;
  search.fits = fnmatch (glob, name, 0) == 0;
  if (strchr (glob, '{'))
    try_choices (&search, 0, glob, 0);
  if (search.choices > CCFI_MAX_BRACE_CHOICES)
    return CCFI_GLOB_TOO_MANY;
  return search.fits ? CCFI_GLOB_FITS : CCFI_GLOB_DIFFERS;
}
