/* Sends each call through the loader's profiling trampoline.  */
#include "case.h"
#include <link.h>

/* The parameters are the loader's to choose.  */
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */
#pragma GCC diagnostic ignored "-Wunused-parameter"

unsigned
la_version (unsigned version)
{
  return version;
}

unsigned
la_objopen (struct link_map *map, Lmid_t space, uintptr_t *cookie)
{
  return LA_FLG_BINDTO | LA_FLG_BINDFROM;
}

Elf64_Addr
la_x86_64_gnu_pltenter (Elf64_Sym *symbol, unsigned index, uintptr_t *from,
			uintptr_t *to, La_x86_64_regs *registers,
			unsigned *flags, const char *name, long *frame_size)
{
  return symbol->st_value;
}
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
