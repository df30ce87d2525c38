/* A function of the vDSO, found in its symbol table with no dlsym.  */
#include "case.h"
#include <elf.h>
#include <sys/auxv.h>

static long (*current_cpu) (unsigned *, unsigned *, void *);

int
main (void)
{
  const char *image = (const char *)getauxval (AT_SYSINFO_EHDR);
  if (!image)
    return 0;
  const Elf64_Ehdr *file = (const void *)image;
  const Elf64_Shdr *sections = (const void *)(image + file->e_shoff);
  const Elf64_Shdr *table = sections;
  while (table->sh_type != SHT_DYNSYM)
    table++;
  const char *names = image + sections[table->sh_link].sh_offset;
  const Elf64_Sym *symbol = (const void *)(image + table->sh_offset);
  while (strcmp (names + symbol->st_name, "__vdso_getcpu") != 0)
    symbol++;

  current_cpu = (__typeof__ (current_cpu))(image + symbol->st_value);
  unsigned cpu;
  CHECK ((*HIDE (&current_cpu)) (&cpu, NULL, NULL) == 0);
}
