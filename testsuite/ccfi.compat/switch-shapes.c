/* Switches whose tables GCC reaches, shares or drops in different ways.  */
#include "jump-table.h"
#define SWITCH_ON(name, type, ...)                              \
  __VA_ARGS__ OPAQUE static long name (type index, long result) \
  {                                                             \
    switch (index)                                              \
      {                                                         \
	CASES (result);                                         \
      }                                                         \
    return result;                                              \
  }
SWITCH_ON (by_char, signed char, )
SWITCH_ON (by_int, int, )
SWITCH_ON (by_long, unsigned long, )
SWITCH_ON (by_int128, __int128, )
/* This one scales by additions.  */
SWITCH_ON (for_nocona, long, __attribute__ ((target ("tune=nocona"))))
SWITCH_ON (for_size, int, __attribute__ ((cold)))
SWITCH_ON (for_windows, int, __attribute__ ((ms_abi)))

/* The index is itself a product.  */
__attribute__ ((target ("tune=nocona"))) OPAQUE static long
by_product (long index, long result)
{
  switch (index * 4)
    {
      CASES (result);
    }
  return result;
}

OPAQUE static long
beside_variables (long index, long result)
{
  register long first __asm__ ("r11") = index;
  register long second __asm__ ("r10") = result;
  __asm__ volatile ("" : "+r"(first), "+r"(second));
  switch (index)
    {
      CASES (result);
    }
  __asm__ volatile ("" : "+r"(first), "+r"(second));
  return result + first - index;
}

/* Only RTL shows that the cases are one.  */
OPAQUE static unsigned
all_alike (int index, unsigned *word)
{
  switch (index)
    {
    case 0:
      return *word + 1;
    case 1:
      return *(int *)word + 1U;
    case 2:
      return -~*word;
    case 3:
      return (unsigned char)1 + *word;
    case 4:
      return (int)((long)*word + 1);
    default:
      __builtin_unreachable ();
    }
}

int
main (void)
{
  static const long expected[] = { 7, 10, 49, 7 ^ 0x55, 28, -2, ~7, 7 };
  for (int i = -1; i <= 6; i++)
    {
      long wanted = expected[i + 1];
      CHECK (by_char (i, 7) == wanted && by_int (i, 7) == wanted);
      CHECK (by_long (i, 7) == wanted && by_int128 (i, 7) == wanted);
      CHECK (for_nocona (i, 7) == wanted && for_size (i, 7) == wanted);
      CHECK (for_windows (i, 7) == wanted);
      CHECK (beside_variables (i, 7) == wanted);
      CHECK (by_product (i, 7) == (i == 0 ? 10 : i == 1 ? -2 : 7));
    }
  unsigned word = 4;
  for (int i = 0; i < 5; i++)
    CHECK (all_alike (i, &word) == 5);
}
