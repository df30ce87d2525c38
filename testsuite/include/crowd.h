/* Enough functions that the runtime makes indexes of their module.  */
#ifndef CROWD_H
#define CROWD_H
#include "case.h"
#define FOUR(each, n) each (n##0) each (n##1) each (n##2) each (n##3)
#define SIXTEEN(each, n) \
  FOUR (each, n##0) FOUR (each, n##1) FOUR (each, n##2) FOUR (each, n##3)
#define SIXTY_FOUR(each, n) \
  SIXTEEN (each, n##0)      \
  SIXTEEN (each, n##1) SIXTEEN (each, n##2) SIXTEEN (each, n##3)
#define CROWD(each) \
  SIXTY_FOUR (each, 1) SIXTY_FOUR (each, 2) SIXTY_FOUR (each, 3)
#define DEFINE_MEMBER(n) \
  int member_##n (int x) \
  {                      \
    return x + (n);      \
  }
#define LIST_MEMBER(n) { .run = member_##n },
CROWD (DEFINE_MEMBER)
union choice
{
  long number;
  int (*run) (int);
} crowd[] = { CROWD (LIST_MEMBER) };
OPAQUE static void
call_crowd (void)
{
  for (size_t i = 0; i < sizeof crowd / sizeof *crowd; i++)
    CHECK (crowd[i].run (0) >= 1000);
}
#endif
