/* A switch that goes by a table, and what an attacker can learn of that.  */
#ifndef JUMP_TABLE_H
#define JUMP_TABLE_H
#include "case.h"

#define CASES(result) \
  case 0:             \
    result += 3;      \
    break;            \
  case 1:             \
    result *= result; \
    break;            \
  case 2:             \
    result ^= 0x55;   \
    break;            \
  case 3:             \
    result <<= 2;     \
    break;            \
  case 4:             \
    result -= 9;      \
    break;            \
  case 5:             \
    result = ~result; \
    break

/* Return the first address that the position-independent CODE takes.  */
static inline uintptr_t
table_of (uintptr_t code)
{
  while ((PEEK (code) & 0xc7fffb) != 0x058d48)
    code++;
  return code + 7 + (int32_t)PEEK (code + 3);
}
#endif
