/* Asks the runtime's loose check about each function of each module, and each
   byte of the hardened ones.  Prints "TYPE COUNT MODULE" for each type hash
   among its arguments, and then waits for the end of its input.  */

#define _GNU_SOURCE
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void prepare (void);

/* By the light convention.  The compiler does not see the call, so this needs
   -mno-red-zone.  */
#define CALL_LIGHT(routine, value, type)                   \
  __asm__ volatile ("mov %1, %%r8d; call " #routine "@PLT" \
		    : "+a"(value)                          \
		    : "b"(type)                            \
		    : "r8", "r9", "r10", "r11", "memory")

/* The check returns a refusal's stub as it is, but that is no target.  */
static int
admitted_p (uintptr_t target, uint32_t type)
{
  uintptr_t checked = target, revealed = target;
  CALL_LIGHT (__ccfi_callable, checked, type);
  CALL_LIGHT (__ccfi_reveal, revealed, type);
  return checked == target && revealed == target;
}

static int
probe (struct dl_phdr_info *module, size_t size, void *data)
{
  (void)size;
  uint32_t type = *(uint32_t *)data;
  int count = 0;
  int hardened
      = !*module->dlpi_name || strstr (module->dlpi_name, "libhardened");
  for (int i = 0; i < module->dlpi_phnum; i++)
    {
      const Elf64_Phdr *header = &module->dlpi_phdr[i];
      uintptr_t start = module->dlpi_addr + header->p_vaddr;
      const int32_t *index = (const int32_t *)start;
      if (hardened && header->p_type == PT_LOAD && header->p_flags & PF_X)
	for (size_t at = 0; at < header->p_filesz; at++)
	  count += admitted_p (start + at, type);
      else if (!hardened && header->p_type == PT_GNU_EH_FRAME)
	for (int row = 0; row < index[2]; row++)
	  count += admitted_p (start + index[3 + 2 * row], type);
    }
  printf ("%u %d %s\n", type, count, module->dlpi_name);
  return 0;
}

int
main (int count, char **arguments)
{
  prepare ();
  for (int i = 1; i < count; i++)
    {
      uint32_t type = strtoul (arguments[i], NULL, 0);
      dl_iterate_phdr (probe, &type);
    }
  puts ("ready");
  fflush (stdout);
  return getchar () != EOF;
}
