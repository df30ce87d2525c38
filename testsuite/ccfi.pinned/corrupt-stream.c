/* A forged table for a wide stream, which stock glibc does not validate.  */
/* { dg-violation "corrupt function pointer.*<unwanted>.*libc.so" } */
#include "case.h"
#include <wchar.h>

static int
unwanted (FILE *stream)
{
  (void)stream;
  DIVERTED ();
  return 0;
}

int
main (void)
{
  static uintptr_t table[21];
  for (int i = 0; i < 21; i++)
    POKE (&table[i], unwanted);
  FILE *stream = fopen ("/dev/null", "w");
  fwide (stream, 1);
  const size_t wide_vtable = 0xe0;
  POKE ((char *)stream->_wide_data + wide_vtable, table);
  fputwc (L'x', stream);
  return fclose (stream);
}
