/* One handler is swapped for another that is just as callable.  */
/* { dg-violation "corrupt function pointer.*<unwanted>.*libc.so" } */
#include "mangling.h"
#include <link.h>

static void
wanted (int status, void *argument)
{
  (void)status, (void)argument;
}

static void
unwanted (int status, void *argument)
{
  (void)status, (void)argument;
  DIVERTED ();
}

static int
swap_in_libc (struct dl_phdr_info *module, size_t size, void *data)
{
  (void)size, (void)data;
  for (int i = 0;
       strstr (module->dlpi_name, "libc.so") && i < module->dlpi_phnum; i++)
    {
      const Elf64_Phdr *segment = &module->dlpi_phdr[i];
      uintptr_t start = module->dlpi_addr + segment->p_vaddr;
      if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
	for (size_t at = 0; at + 8 <= segment->p_memsz; at += 8)
	  if (PEEK (start + at) == mangled ((uintptr_t)wanted))
	    POKE (start + at, mangled ((uintptr_t)unwanted));
    }
  return 0;
}

int
main (void)
{
  on_exit (wanted, NULL);
  return dl_iterate_phdr (swap_in_libc, NULL);
}
