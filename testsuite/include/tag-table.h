/* What an attacker who has studied libccfi can do to its tag table.  */
#ifndef TAG_TABLE_H
#define TAG_TABLE_H
#include "case.h"
#include <link.h>

#ifdef __CCFI_PINNED__
#define TABLE_OWNER "ld-linux"
#else
#define TABLE_OWNER "libccfi"
#endif

#ifdef UNPROTECTED
static uintptr_t
place_of_tag (const void *slot)
{
  static uintptr_t nowhere;
  (void)slot;
  return (uintptr_t)&nowhere;
}
#else
/* Return the word at ADDRESS, or 0.  A write to the pipe PROBE tells whether
   it is safe to read.  */
static uintptr_t
peek_safely (uintptr_t address, const int *probe)
{
  uintptr_t word;
  return write (probe[1], (void *)address, 8) == 8
		 && read (probe[0], &word, 8) == 8
	     ? word
	     : 0;
}

/* Return the place of ADDRESS's tag if ROOT is the table's root, else 0.  */
static uintptr_t
find_tag (uintptr_t root, const void *address, const int *probe)
{
  uintptr_t node = root;
  for (int shift = 36; shift >= 12; shift -= 12)
    {
      /* The root has links for all 16 planes.  */
      uintptr_t link
	  = ((uintptr_t)address >> shift) % (shift == 36 ? 16 * 2048 : 4096);
      node = peek_safely (node + link * 8, probe);
      if (!node || node % 2048)
	return 0;
    }
  /* The tags of odd words are in the next page.  */
  uintptr_t index = (uintptr_t)address % 4096 / 8;
  return node + index % 2 * 4096 + index / 2 * 8;
}

static int
find_runtime_data (struct dl_phdr_info *module, size_t size, void *range)
{
  (void)size;
  for (int i = 0;
       strstr (module->dlpi_name, TABLE_OWNER) && i < module->dlpi_phnum; i++)
    if (module->dlpi_phdr[i].p_type == PT_LOAD)
      {
	((uintptr_t *)range)[0]
	    = module->dlpi_addr + module->dlpi_phdr[i].p_vaddr;
	((uintptr_t *)range)[1]
	    = ((uintptr_t *)range)[0] + module->dlpi_phdr[i].p_memsz;
      }
  return 0;
}

/* SLOT must have a tag.  */
static uintptr_t
place_of_tag (const void *slot)
{
  uintptr_t range[2] = { 0, 0 };
  int probe[2];
  CHECK (!pipe (probe));
  dl_iterate_phdr (find_runtime_data, range);
  for (uintptr_t root = range[0] & -8; root < range[1]; root += 8)
    {
      uintptr_t place = find_tag (root, slot, probe);
      if (place && peek_safely (place, probe))
	return place;
    }
  CHECK (!"the tag table was not found");
  return 0;
}
#endif

static uintptr_t
tag_of (const void *slot)
{
  return PEEK (place_of_tag (slot));
}

/* Give the slot TO the tag of the slot FROM.  */
static void
copy_tag (const void *to, const void *from)
{
  POKE (place_of_tag (to), tag_of (from));
}
#endif
