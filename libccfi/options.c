/* The run-time options.
   SPDX-License-Identifier: MIT  */

#include "libccfi/options.h"

#include "libccfi/support/glob.h"
#include "libccfi/support/memory.h"
#include "libccfi/support/output.h"
#include "libccfi/support/system.h"

#include <ctype.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#define CONFIGURATION "/etc/ccfi.conf"

/* Some bytes of the user's, with no null after them.  */
struct text
{
  const char *start;
  size_t length;
};

enum source
{
  ROOTS_FILE,
  /* In a user namespace the file is never root's.  Only its lock counts, since
     that can weaken nothing.  */
  OTHERS_FILE,
  VARIABLE
};

struct reader
{
  struct ccfi_options options;
  enum source source;
  size_t line; /* Or 0.  */
  bool mistaken;
};

CCFI_COLD static void
remark (const struct reader *reader, struct text text, const char *problem,
	const char *outcome)
{
  struct ccfi_line line;
  ccfi_begin (&line,
	      reader->source == VARIABLE ? "CCFI_OPTIONS" : CONFIGURATION);
  if (reader->line)
    {
      ccfi_add (&line, ":");
      ccfi_add_number (&line, reader->line, 10);
    }
  ccfi_add (&line, ": '");
  ccfi_add_bytes (&line, text.start, text.length < 200 ? text.length : 200);
  ccfi_add (&line, "' ");
  ccfi_add (&line, problem);
  ccfi_add (&line, outcome);
  ccfi_print (&line);
}

static bool
locked_out_p (const struct reader *reader)
{
  return reader->source == VARIABLE && reader->options.locked;
}

CCFI_COLD static void
complain (struct reader *reader, struct text text, const char *problem)
{
  if (locked_out_p (reader))
    remark (reader, text, problem, "; the mode is locked");
  else if (reader->source != OTHERS_FILE)
    {
      remark (reader, text, problem, "; protection stays on");
      reader->mistaken = true;
    }
}

static struct text
trimmed (struct text text)
{
  while (text.length && isspace ((unsigned char)text.start[text.length - 1]))
    text.length--;
  for (; text.length && isspace ((unsigned char)*text.start); text.length--)
    text.start++;
  return text;
}

/* Cut from *REST what precedes the first SEPARATOR, and return it trimmed.  */
static struct text
take_until (struct text *rest, char separator)
{
  const char *end = memchr (rest->start, separator, rest->length);
  struct text taken
      = { rest->start, end ? (size_t)(end - rest->start) : rest->length };
  size_t used = taken.length + (end != NULL);
  *rest = (struct text){ rest->start + used, rest->length - used };
  return trimmed (taken);
}

/* Cut a line from *REST, and return it.  CR, LF and the pair each end one.  */
static struct text
take_line (struct text *rest)
{
  struct text line = { rest->start, 0 };
  while (line.length < rest->length && rest->start[line.length] != '\r'
	 && rest->start[line.length] != '\n')
    line.length++;
  size_t left = rest->length - line.length;
  bool pair = left >= 2 && memcmp (line.start + line.length, "\r\n", 2) == 0;
  size_t used = line.length + (left != 0) + pair;
  *rest = (struct text){ rest->start + used, rest->length - used };
  return line;
}

static bool
equal_p (struct text text, const char *word)
{
  return text.length == strlen (word)
	 && memcmp (text.start, word, text.length) == 0;
}

/* Make FULL from PATH, since the program may change its directory.  */
static bool
set_path (char *full, struct text path)
{
  size_t used = 0;
  if (*path.start != '/'
      && ccfi_syscall (SYS_getcwd, (long)full, CCFI_PATH_SIZE - 1, 0) > 0)
    {
      used = strlen (full);
      full[used++] = '/';
    }
  bool fits = used + path.length < CCFI_PATH_SIZE;
  if (fits)
    memcpy (full + used, path.start, path.length);
  full[fits ? used + path.length : 0] = '\0';
  return fits;
}

/* The counts would tell a privileged program's caller how it went.  */
static bool
set_stats (struct text path)
{
  if (getauxval (AT_SECURE))
    return true;
  char *full = ccfi_map (CCFI_PATH_SIZE);
  bool fits = set_path (full, path);
  ccfi_seal (full, CCFI_PATH_SIZE);
  ccfi_state.stats_path = fits ? full : NULL;
  return fits;
}

CCFI_COLD static void
read_lock (struct reader *reader, struct text setting, struct text value,
	   bool applies)
{
  if (reader->source == VARIABLE)
    {
      complain (reader, setting, "belongs in " CONFIGURATION);
      return;
    }
  if (!equal_p (value, "0") && !equal_p (value, "1"))
    complain (reader, setting, "is neither lock=0 nor lock=1");
  /* Whoever mistyped it meant to lock.  */
  if (applies)
    reader->options.locked = !equal_p (value, "0");
}

/* Whether CHOSEN, or a new LOG, would undo what root has LOCKED.  In audit
   mode a log takes the reports away from syslog.  */
static bool
breaks_lock_p (struct ccfi_options locked, struct ccfi_options chosen,
	       bool log)
{
  return chosen.mode != locked.mode || chosen.require_xom < locked.require_xom
	 || chosen.no_syslog > locked.no_syslog
	 || (log && (locked.mode == CCFI_AUDIT || *ccfi_state.log_path));
}

/* Check SETTING, and obey it if it APPLIES to this program.  */
CCFI_COLD static void
read_setting (struct reader *reader, struct text setting, bool applies)
{
  struct text value = setting;
  struct text key = take_until (&value, '=');
  value = trimmed (value);
  struct ccfi_options chosen = reader->options;
  bool mode = equal_p (key, "mode");
  bool log = equal_p (key, "log");
  bool has_path = (log || equal_p (key, "stats")) && value.length;

  if (equal_p (key, "lock"))
    {
      read_lock (reader, setting, value, applies);
      return;
    }
  if (mode && equal_p (value, "enforce"))
    chosen.mode = CCFI_ENFORCE;
  else if (mode && equal_p (value, "audit"))
    chosen.mode = CCFI_AUDIT;
  else if (mode && equal_p (value, "off") && CCFI_KEY_IN_REGISTERS)
    complain (reader, setting, "is not possible under abi=pinned");
  else if (mode && equal_p (value, "off"))
    chosen.mode = CCFI_OFF;
  else if (equal_p (key, "require_xom")
	   && (equal_p (value, "0") || equal_p (value, "1")))
    chosen.require_xom = *value.start == '1';
  else if (equal_p (key, "syslog")
	   && (equal_p (value, "0") || equal_p (value, "1")))
    chosen.no_syslog = *value.start == '0';
  else if (!has_path)
    complain (reader, setting,
	      "is none of mode=enforce, mode=audit, mode=off, log=PATH, "
	      "stats=PATH, syslog=0, syslog=1, lock=0, lock=1, "
	      "require_xom=0 and require_xom=1");

  if (!applies || reader->source == OTHERS_FILE)
    return;
  if (locked_out_p (reader)
      && breaks_lock_p (reader->options, chosen, log && has_path))
    remark (reader, setting, "is ignored: ", CONFIGURATION " has lock=1");
  else if (has_path
	   && !(log ? set_path (ccfi_state.log_path, value)
		    : set_stats (value)))
    complain (reader, setting, "has too long a path");
  else
    reader->options = chosen;
}

static void
read_settings (struct reader *reader, struct text settings, bool applies)
{
  while (settings.length)
    {
      struct text setting = take_until (&settings, ':');
      if (setting.length)
	read_setting (reader, setting, applies);
    }
}

/* The name that the program was started by is its caller's choice, so a
   privileged one has no path without /proc.  */
CCFI_COLD static void
find_program (void)
{
  char *path = ccfi_state.program_path;
  const char *started_as = (const char *)getauxval (AT_EXECFN);
  if (!*path
      && ccfi_syscall (SYS_readlink, (long)"/proc/self/exe", (long)path,
		       CCFI_PATH_SIZE - 1)
	     < 0
      && started_as && !getauxval (AT_SECURE))
    memcpy (path, started_as, strnlen (started_as, CCFI_PATH_SIZE - 1));
}

/* Return whether the section that HEADING begins is for this program.  */
static bool
read_heading (struct reader *reader, struct text heading)
{
  char pattern[CCFI_PATH_SIZE];
  struct text inside = { "", 0 };
  if (heading.length > 2 && heading.start[heading.length - 1] == ']')
    inside = trimmed ((struct text){ heading.start + 1, heading.length - 2 });
  if (!inside.length || inside.length >= sizeof pattern
      || (*inside.start != '/' && *inside.start != '*'))
    {
      complain (reader, heading, "is no heading like [/usr/bin/program]");
      return false;
    }
  memcpy (pattern, inside.start, inside.length);
  pattern[inside.length] = '\0';
  find_program ();
  enum ccfi_glob_verdict verdict
      = ccfi_match_glob (pattern, ccfi_state.program_path);
  if (verdict == CCFI_GLOB_NOT_CLOSED)
    complain (reader, heading, "has a brace that is not closed");
  else if (verdict == CCFI_GLOB_TOO_MANY)
    complain (reader, heading,
	      "has braces that multiply past the limit, which is 1024 paths");
  return verdict == CCFI_GLOB_FITS;
}

static void
read_lines (struct reader *reader, struct text contents)
{
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  struct text start = { contents.start, strlen (byte_order_mark) };
  if (contents.length >= start.length && equal_p (start, byte_order_mark))
    contents = (struct text){ start.start + start.length,
			      contents.length - start.length };

  for (bool applies = true; contents.length;)
    {
      struct text whole = take_line (&contents);
      struct text line = take_until (&whole, '#');
      reader->line++;
      if (line.length && *line.start == '[')
	applies = read_heading (reader, line);
      else
	read_settings (reader, line, applies);
    }
}

/* Whether it is the file's own mode that keeps us out, and no sandbox.  */
static bool
configuration_private_p (void)
{
  long fd = ccfi_syscall (SYS_openat, AT_FDCWD, (long)CONFIGURATION,
			  O_PATH | O_CLOEXEC);
  if (fd < 0)
    return false;
  struct stat status = { .st_mode = S_IROTH };
  ccfi_syscall (SYS_fstat, fd, (long)&status, 0);
  ccfi_syscall (SYS_close, fd, 0, 0);
  return !(status.st_mode & S_IROTH);
}

static void
read_configuration (struct reader *reader)
{
  const struct text name = { CONFIGURATION, strlen (CONFIGURATION) };
  long fd = ccfi_syscall (SYS_openat, AT_FDCWD, (long)CONFIGURATION,
			  O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd == -EACCES && configuration_private_p ())
    {
      complain (reader, name, "is ignored: this user may not read it");
      reader->mistaken = false;
    }
  /* A sandbox that hides the file leaves the default, which is the safest.  */
  if (fd < 0)
    return;

  struct stat status = { 0 };
  ccfi_syscall (SYS_fstat, fd, (long)&status, 0);
  if (!S_ISREG (status.st_mode) || status.st_uid != 0
      || (status.st_mode & (S_IWGRP | S_IWOTH)))
    {
      complain (reader, name,
		"is ignored: it must be a file of root's that no one else may "
		"write");
      /* With no lock, CCFI_OPTIONS should still work in a user namespace.  */
      reader->mistaken = false;
      reader->source = OTHERS_FILE;
    }
  if (S_ISREG (status.st_mode) && status.st_size)
    {
      char *bytes = ccfi_map (status.st_size);
      long length = ccfi_syscall (SYS_read, fd, (long)bytes, status.st_size);
      if (length < 0)
	complain (reader, name, "cannot be read");
      else if (memchr (bytes, '\0', length))
	complain (reader, name, "has null bytes; save it as UTF-8");
      else
	read_lines (reader, (struct text){ bytes, length });
      ccfi_unmap (bytes, status.st_size);
    }
  ccfi_syscall (SYS_close, fd, 0, 0);
}

/* getenv is not ready yet: we start before libc's own constructor.  */
static void
read_environment (struct reader *reader, char **environment)
{
  static const char prefix[] = "CCFI_OPTIONS=";
  for (; environment && *environment; environment++)
    if (strncmp (*environment, prefix, strlen (prefix)) == 0)
      {
	const char *value = *environment + strlen (prefix);
	read_settings (reader, (struct text){ value, strlen (value) }, true);
	return;
      }
}

/* Return the options that READER has arrived at.  */
static struct ccfi_options
conclusion (struct reader *reader)
{
  if (reader->mistaken)
    reader->options.mode = CCFI_ENFORCE;
  return reader->options;
}

struct ccfi_options
ccfi_read_options (char **environment)
{
  struct reader file = { { .mode = CCFI_ENFORCE }, ROOTS_FILE, 0, false };
  read_configuration (&file);
  struct reader variable = { conclusion (&file), VARIABLE, 0, false };
  if (!getauxval (AT_SECURE))
    read_environment (&variable, environment);

  /* A log may be read from anywhere, so it needs the full path.  */
  if (*ccfi_state.log_path || ccfi_state.stats_path)
    find_program ();
  return conclusion (&variable);
}
