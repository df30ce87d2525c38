/* Looks for values in the pages that another process sends.  */
#ifndef NEEDLES_H
#define NEEDLES_H
#include "pages.h"

enum
{
  NEEDLE_SIZE = 8
};

static struct
{
  const char *name;
  unsigned char bytes[NEEDLE_SIZE];
  int found;
} needles[16];
static int needle_count;

/* Not its first bytes, which a cipher may clamp or an allocator reuse.  */
static void
look_for (const char *name, const void *value)
{
  needles[needle_count].name = name;
  memcpy (needles[needle_count++].bytes, (const char *)value + 16,
	  NEEDLE_SIZE);
}

/* Print each one that is found, or "none".  */
static void
search (FILE *pages)
{
  char page[PAGE];
  size_t count = 0;
  for (; fread (page, PAGE, 1, pages) == 1; count++)
    for (int i = 0; i < needle_count; i++)
      needles[i].found |= !!memmem (page, PAGE, needles[i].bytes, NEEDLE_SIZE);
  CHECK (count > SCANS);
  int found = 0;
  for (int i = 0; i < needle_count; i++)
    if (needles[i].found)
      found = printf ("%s\n", needles[i].name);
  if (!found)
    puts ("none");
}
#endif
