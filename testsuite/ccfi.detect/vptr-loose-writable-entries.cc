// Two read-only zeros, such as the GOT has for undefined weak symbols, are not
// the head of a vtable: the entries after these are writable.
/* { dg-violation "corrupt vtable pointer" } */
#include "case.h"
#include <link.h>
#include <sstream>
extern "C" int stock_nothing (void);
char room[512] = { 1 };
static int
relro_end (dl_phdr_info *info, size_t, void *end)
{
  for (int i = 0; i < info->dlpi_phnum; i++)
    if (info->dlpi_phdr[i].p_type == PT_GNU_RELRO)
      *(uintptr_t *)end = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr
			  + info->dlpi_phdr[i].p_memsz;
  return 1;
}
// sputn would leave the call to libstdc++ where it is not inlined.
struct Opened : std::streambuf
{
  using std::streambuf::xsputn;
};
OPAQUE static std::streamsize
use (std::streambuf *b)
{
  return (b->*&Opened::xsputn) ("x", 1);
}
int
main ()
{
  const int xsputn = 12;
  uintptr_t end;
  dl_iterate_phdr (relro_end, &end);
  uintptr_t *table = (uintptr_t *)(end & -8);
  while (PEEK (table - 1) || PEEK (table - 2))
    table--;
  CHECK ((uintptr_t)(table + xsputn) >= end);
  std::streambuf *b = new std::stringbuf;
  POKE (table + xsputn, STRAY_CODE ());
  POKE (b, table);
  return static_cast<int> (use (b)) + stock_nothing ();
}
