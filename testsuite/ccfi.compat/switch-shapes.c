/* Switches whose tables GCC reaches, shares or drops in different ways.
   Only GCC can parse this.  */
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

union number
{
  int whole;
  unsigned natural;
  float real;
  short half;
  char byte;
};

/* Only RTL shows that these cases do nothing.  */
OPAQUE static void
all_alike (int index, union number *n)
{
  switch (index)
    {
    case 0:
      n->whole = (int)n->natural;
      break;
    case 1:
      n->natural = n->whole;
      break;
    case 2:
      n->real = n->real;
      break;
    case 3:
      n->half = (short)n->whole;
      break;
    case 4:
      n->byte = (char)n->whole;
      break;
    default:
      __builtin_unreachable ();
    }
}

#define SWITCH_TO_LABELS(index) \
  switch (index)                \
    {                           \
    case 0:                     \
      goto add;                 \
    case 1:                     \
      goto square;              \
    case 2:                     \
      goto flip;                \
    case 3:                     \
      goto shift;               \
    case 4:                     \
      goto subtract;            \
    default:                    \
      __builtin_unreachable (); \
    }

/* Cross-jumping leaves one table for both.  */
__attribute__ ((optimize ("Os", "no-tree-tail-merge"))) OPAQUE static long
twins (long first, long second, long result)
{
  if (first > second)
    SWITCH_TO_LABELS (first)
  else
    SWITCH_TO_LABELS (second)
add:
  return result + 3;
square:
  return result * result;
flip:
  return result ^ 0x55;
shift:
  return result << 2;
subtract:
  return result - 9;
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
  union number n = { 4 };
  for (int i = 0; i < 5; i++)
    {
      all_alike (i, &n);
      CHECK (n.whole == 4);
      CHECK (twins (i, 0, 7) == expected[i + 1]);
      CHECK (twins (0, i, 7) == expected[i + 1]);
    }
}
