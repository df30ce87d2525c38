/* What programs do with protected structures and strings.  Only GCC can parse
   this.  */
/* { dg-options "-ftrivial-auto-var-init=pattern" } */
#include "case.h"
#include <ccfi.h>
#include <ctype.h>
#include <libgen.h>
#include <stdarg.h>
#include <sys/stat.h>
#define PROTECTED __attribute__ ((ccfi_protected))
struct identity
{
  int uid, gid;
};
struct PROTECTED credentials
{
  struct identity real;
  unsigned admin : 1, level : 12;
  char name[13];
  long double quota;
  union
  {
    short port;
    unsigned char bytes[6];
  } peer;
  int (*describe) (const char *);
  const char *shell;
};
static struct credentials nobody,
    root = { { 0, 0 }, 1, 9, "root", 1.5, { 7 }, atoi, "sh" };
static __thread struct credentials own;
static struct identity saved PROTECTED;
static char path[64] PROTECTED;
static struct stat status PROTECTED;

OPAQUE static long
total (const struct credentials *who)
{
  return who->real.uid + who->real.gid + who->admin + who->level
	 + (long)strlen (who->name) + (long)who->quota + who->peer.port;
}
OPAQUE static void
become (struct identity *who, int uid)
{
  who->uid = uid;
  CHECK (saved.uid >= 0);
}
OPAQUE static struct credentials
promoted (struct credentials who)
{
  who.level++;
  return who;
}
OPAQUE static void
name_in (char *name)
{
  name[0] = 'x', name[1] = 0;
}
static int
by_level (const void *a, const void *b)
{
  return ((const struct credentials *)a)->level
	 - ((const struct credentials *)b)->level;
}

static void
starts (void)
{
  struct credentials local, cleared = { 0 };
  struct credentials *block = calloc (3, sizeof *block);
  CHECK (total (&nobody) + total (&own) + total (&cleared) + total (block + 2)
	 == 0);
  local.admin = 1;
  name_in (local.name);
  CHECK (local.admin && local.name[0] == 'x');
  memset (&local, 0, sizeof local);
  CHECK (total (&local) == 0);

  block = realloc (block, 4000 * sizeof *block);
  block[3999].admin = 1;
  name_in (block[3999].name);
  explicit_bzero (block + 3, 2 * sizeof *block);
  CHECK (total (block + 4) == 0 && block[3999].admin);
  free (block);
}

static void
copies (void)
{
  struct credentials many[3] = { promoted (root), root };
  memcpy (&many[2], &nobody, sizeof nobody);
  qsort (many, 3, sizeof *many, by_level);
  CHECK (total (many) == 0 && total (many + 1) == 22
	 && total (many + 2) == 23);
  CHECK (many[2].describe ("5") == 5 && *many[2].shell == 's');

  struct identity plain = { 5, 6 };
  saved = plain;
  many[0].real = saved;
  become (&saved, 7);
  become (&many[0].real, 8);
  plain = many[0].real;
  CHECK (saved.uid == 7 && plain.uid == 8 && total (many) == 14);

  int ends[2];
  char bytes[sizeof saved];
  CHECK (!pipe (ends) && write (ends[1], &saved, sizeof saved) > 0);
  CHECK (read (ends[0], &many[1].real, sizeof saved) > 0);
  memcpy (bytes, &many[1].real, sizeof bytes);
  memcpy (&many[2].real, HIDE (bytes), sizeof bytes);
  memset (&many[2].real.gid, 0, sizeof (int));
  CHECK (many[2].real.uid == 7 && many[2].real.gid == 0);

  many[0].peer.bytes[1] = 1;
  many[0].quota *= 2;
  CHECK (many[0].peer.port == 256 && many[0].quota == 0);
}

static int
ascending (const void *a, const void *b)
{
  return *(const int *)a - *(const int *)b;
}
OPAQUE static void
find_free_uid (int count, ...)
{
  va_list arguments;
  va_start (arguments, count);
  *va_arg (arguments, int *) = 1001;
  va_end (arguments);
}

static void
parts (void)
{
  static int groups[4] PROTECTED = { 4, 3, 2, 1 };
  qsort (groups, 4, sizeof *groups, ascending);
  memmove (groups, groups + 1, (size_t)HIDE ((char *)12));
  find_free_uid (1, &groups[3]);
  CHECK (groups[0] == 2 && groups[2] == 4 && groups[3] == 1001);

  int ends[2];
  struct credentials who;
  CHECK (!pipe (ends) && write (ends[1], &nobody, sizeof nobody) > 0);
  for (size_t done = 0; done < sizeof who; done += 4)
    CHECK (read (ends[0], (char *)&who + done, 4) == 4);
  sprintf (who.name, "a%cb", 0);
  CHECK (total (&who) == 1 && who.name[2] == 'b');
}

static void
strings (void)
{
  strcpy (path, "/USR");
  strcat (path, HIDE ("/Bin"));
  snprintf (path + strlen (path), 8, "/%s", "env");
  for (char *next = path; *next; next++)
    *next = (char)tolower (*next);
  CHECK (!strcmp (path, "/usr/bin/env") && !access (path, X_OK));
  *strrchr (path, '/') = 0;
  CHECK (!stat (dirname (path), &status) && S_ISDIR (status.st_mode));
  CHECK (path[4] == 0 && !chdir ("/dev") && getcwd (path, sizeof path));
  CHECK (!strcmp (path, "/dev"));
  CHECK (sscanf ("12 eve", "%d %s", &saved.uid, own.name) == 2);
  CHECK (saved.uid == 12 && total (&own) == 3);

  char word[] PROTECTED = "word";
  CHECK (HIDE (strdup (word))[3] == word[3]);
}

int
main (void)
{
  starts ();
  copies ();
  parts ();
  strings ();
}
