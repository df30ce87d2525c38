#include "crowd.h"
#define LIST_AS_WIDE(n) { .run = (int (*) (int, long))member_##n },
union
{
  long number;
  int (*run) (int, long);
} wide[] = { CROWD (LIST_AS_WIDE) };
int
call_all (int round)
{
  call_crowd ();
  for (size_t i = 0; round && i < sizeof wide / sizeof *wide; i++)
    CHECK (wide[i].run (1, 0) == crowd[i].run (1));
  return round;
}
