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

struct text
{
  int key;
  char *letters;
};
struct halves
{
  long key;
  uint32_t low, high;
};

struct value
{
  int key;
  union
  {
    void *address;
    long number;
  };
};

struct cell
{
  union
  {
    struct pair
    {
      struct cell *first, *rest;
    } pair;
    struct entry builtin;
  };
};

static void
through_cells (void)
{
  struct cell from = { .builtin = ENTRY (1) }, to;
  to.pair.first = HIDE (&from)->pair.first;
  to.pair.rest = HIDE (&from)->pair.rest;
  CHECK (HIDE (&to)->builtin.run (1) == 3);
}

/* It is stored in one member, and read from a copy of another.  */
static void
through_pipe (void)
{
  union
  {
    struct entry any;
    struct
    {
      int key;
      int (*run) (int);
      int code;
    } key;
  } in = { .key = { 0, abs, 0 } }, out;
  int ends[2];
  CHECK (!pipe (ends) && write (ends[1], &in, sizeof in) > 0
	 && read (ends[0], &out, sizeof out) > 0);
  CHECK (out.any.run (-1) == 1);
}

/* A function of libc's has no record of its type.  */
static void
through_generic_member (void)
{
  static union
  {
    struct similar any;
    struct entry entry;
  } table[] = { { { 0, (void (*) (void))abs } } };
  CHECK (HIDE (&table[0])->entry.run (-1) == 1);
}

int
main (void)
{
  through_cells ();
  through_pipe ();
  THROUGH (struct value value, b->value.number = a->value.number);
  through_generic_member ();
  THROUGH (struct text text, b->text.letters = a->text.letters);
  THROUGH (struct halves halves,
	   (b->halves.low = a->halves.low, b->halves.high = a->halves.high));
  THROUGH (
      struct {
	int key;
	union
	{
	  void *address;
	  long number;
	};
      } any,
      b->any.number = a->any.number);
  THROUGH (uintptr_t words[2], b->words[1] = a->words[1]);
  THROUGH (unsigned __int128 whole, b->whole = a->whole);
  THROUGH (struct untyped untyped, b->untyped.address = a->untyped.address);
  THROUGH (struct similar similar,
	   b->similar.run = (void (*) (void))a->entry.run);
  THROUGH (struct list list, b->list = a->list);
  THROUGH (struct list list, *b = *a);
}
