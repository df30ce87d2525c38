/* A callback in a union's structure is written by way of the other members. */
#include "entry.h"

#define THROUGH(members, write)                             \
  do                                                        \
    {                                                       \
      union                                                 \
      {                                                     \
	struct entry entry;                                 \
	members;                                            \
      } from = { { 0, twice } }, to = { { 0, thrice } };    \
      __typeof__ (from) *a = HIDE (&from), *b = HIDE (&to); \
      write;                                                \
      CHECK (HIDE (&to)->entry.run (1) == 2);               \
    }                                                       \
  while (0)

struct untyped
{
  int key;
  void *address;
};
struct similar
{
  int key;
  void (*run) (void);
};
struct list
{
  struct list *next, *previous;
};

int
main (void)
{
  THROUGH (uintptr_t words[2], b->words[1] = a->words[1]);
  THROUGH (unsigned __int128 whole, b->whole = a->whole);
  THROUGH (struct untyped untyped, b->untyped.address = a->untyped.address);
  THROUGH (struct similar similar,
	   b->similar.run = (void (*) (void))a->entry.run);
  THROUGH (struct list list, b->list = a->list);
  THROUGH (struct list list, *b = *a);
}
