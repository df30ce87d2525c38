/* Records that move by no multiple of 8 bytes, over their neighbours.  */
#include "case.h"
#include <ccfi.h>
struct account
{
  int id, group;
  int admin __attribute__ ((ccfi_protected));
};
enum
{
  COUNT = 1000
};
OPAQUE static void
move (struct account *to, struct account *from, size_t count)
{
  memmove (to, from, count * sizeof *to);
}
int
main (void)
{
  static struct account accounts[COUNT + 3];
  for (int i = 0; i < COUNT; i++)
    accounts[i].admin = i + 1;
  for (int distance = 1; distance <= 3; distance++)
    {
      move (accounts + distance, accounts, COUNT);
      for (int i = 0; i < COUNT; i++)
	CHECK (accounts[distance + i].admin == i + 1);
      move (accounts, accounts + distance, COUNT);
      for (int i = 0; i < COUNT; i++)
	CHECK (accounts[i].admin == i + 1);
    }
}
