/* The run-time options.
   SPDX-License-Identifier: MIT  */

#include "options.h"

#include "report.h"

#include <string.h>
#include <sys/auxv.h>

static bool
equal_p (const char *text, size_t length, const char *word)
{
  return length == strlen (word) && memcmp (text, word, length) == 0;
}

/* Return whether the LENGTH bytes of SETTING made sense.  */
static bool
apply (struct ccfi_options *options, const char *setting, size_t length)
{
  if (equal_p (setting, length, "mode=enforce"))
    options->mode = CCFI_ENFORCE;
  else if (equal_p (setting, length, "mode=off"))
    options->mode = CCFI_OFF;
  else if (equal_p (setting, length, "require_xom=0"))
    options->require_xom = false;
  else if (equal_p (setting, length, "require_xom=1"))
    options->require_xom = true;
  else
    return length == 0;
  return true;
}

/* getenv is not ready yet: we start before libc's own constructor.  */
static const char *
find_settings (char **environment)
{
  static const char prefix[] = "CCFI_OPTIONS=";
  for (; environment && *environment; environment++)
    if (strncmp (*environment, prefix, strlen (prefix)) == 0)
      return *environment + strlen (prefix);
  return "";
}

struct ccfi_options
ccfi_read_options (char **environment)
{
  struct ccfi_options options = { .mode = CCFI_ENFORCE };
  if (getauxval (AT_SECURE))
    return options;

  bool understood = true;
  for (const char *next = find_settings (environment); *next;)
    {
      size_t length = strcspn (next, ":");
      if (!apply (&options, next, length))
	{
	  ccfi_complain ("CCFI_OPTIONS has", next, length,
			 "but takes only mode=enforce, mode=off and "
			 "require_xom=0 or 1; protection stays on");
	  understood = false;
	}
      next += length + (next[length] == ':');
    }
  if (!understood)
    options.mode = CCFI_ENFORCE;
  return options;
}
