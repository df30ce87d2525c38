/* A memset need not end where a structure does.  Only GCC can parse this.  */
#include "case.h"

#include <stddef.h>

struct table
{
  __attribute__ ((ccfi_protected)) long count;
  long spare[2];
  struct
  {
    __attribute__ ((ccfi_protected)) long id;
  } items[];
};

OPAQUE static void
clear (struct table *table, size_t count)
{
  memset (table, 0, sizeof *table + count * sizeof *table->items);
}

OPAQUE static void
clear_count (struct table *table)
{
  memset (table, 0, offsetof (struct table, spare));
}

int
main (void)
{
  struct table *table = malloc (sizeof *table + 4 * sizeof *table->items);
  table->count = 4;
  table->items[3].id = 7;
  clear_count (table);
  CHECK (table->count == 0 && table->items[3].id == 7);
  clear (table, 4);
  CHECK (table->items[3].id == 0);
  free (table);
}
