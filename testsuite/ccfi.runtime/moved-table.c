/* A callee changes the register in which a loop keeps its switch's table.  */
#include "jump-table.h"
#include "saved-registers.h"

/* These would compete for the registers.  */
static volatile uintptr_t inverted, other;

OPAQUE static long
interpret (const unsigned char *code, long result)
{
  for (;; replace_saved_register (inverted, other))
    switch (*code++)
      {
	CASES (result);
      default:
	return result;
      }
}

int
main (void)
{
  static int32_t forged[1];
  static const unsigned char code[] = { 0, 0, 9 };
  forged[0] = (int32_t)(STRAY_CODE () - (uintptr_t)forged);
  inverted = ~table_of ((uintptr_t)interpret);
  other = (uintptr_t)forged;
  return interpret (code, 1) != 7;
}
