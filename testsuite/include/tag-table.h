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
static void
copy_tag (const void *to, const void *from)
{
  (void)to, (void)from;
}
#else
/* Return the place of ADDRESS's tag if ROOT is the table's root, else 0.  A
   write to a pipe tells whether a pointer is safe to follow.  */
static uintptr_t
find_tag (uintptr_t root, const void *address, const int *probe)
{
  uintptr_t node = root, word;
  for (int shift = 36; shift >= 12; shift -= 12)
    {
      if (write (probe[1],
		 (void *)(node + ((uintptr_t)address >> shift) % 4096 * 8), 8)
	      != 8
	  || read (probe[0], &word, 8) != 8 || !word || word % 4096)
	return 0;
      node = word;
    }
  return node + (uintptr_t)address % 4096;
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

/* Give the slot TO the tag of the slot FROM.  Both must have one.  */
static void
copy_tag (const void *to, const void *from)
{
  uintptr_t range[2] = { 0, 0 };
  int probe[2];
  CHECK (!pipe (probe));
  dl_iterate_phdr (find_runtime_data, range);
  for (uintptr_t root = range[0] & -8; root < range[1]; root += 8)
    {
      uintptr_t source = find_tag (root, from, probe),
		target = source ? find_tag (root, to, probe) : 0;
      if (target && PEEK (source) && PEEK (target))
	{
	  POKE (target, PEEK (source));
	  return;
	}
    }
  CHECK (!"the tag table was not found");
}
#endif
#endif
