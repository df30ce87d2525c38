/* The program makes the text of each module writable, as a hooking library
   does, and searches it.  A collector reads all of their data.  The key is in
   neither.  */
#include "entry.h"
#include <link.h>
#include <sys/mman.h>

static int
scan (struct dl_phdr_info *module, size_t size, void *found)
{
  (void)size;
  for (int i = 0; i < module->dlpi_phnum; i++)
    {
      const Elf64_Phdr *segment = &module->dlpi_phdr[i];
      if (segment->p_type != PT_LOAD || !(segment->p_flags & (PF_X | PF_W))
	  || strstr (module->dlpi_name, "vdso"))
	continue;
      uintptr_t start = module->dlpi_addr + segment->p_vaddr;
      if (segment->p_flags & PF_X)
	CHECK (!mprotect ((void *)(start & -4096),
			  segment->p_memsz + start % 4096,
			  PROT_READ | PROT_WRITE | PROT_EXEC));
      for (size_t at = 0; at < segment->p_memsz; at += 512)
	*(int *)found |= *(volatile char *)(start + at);
    }
  return 0;
}

int
main (void)
{
  int found = 0;
  dl_iterate_phdr (scan, &found);
  struct entry entry = ENTRY (1);
  CHECK_ENTRY (*HIDE (&entry));
  CHECK (found);
}
