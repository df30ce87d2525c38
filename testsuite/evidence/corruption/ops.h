/* A pointer to a table of functions.  Each table has valid tags.  */
struct Table
{
  void (*run) (int);
};

struct Holder
{
  const Table *ops;
};

OPAQUE static void
proper (int)
{
}

static const Table good_table = { proper }, other_table = { same_type };

#define TAG_PLANE 0
#define FILL(holder, good) \
  ((holder)->ops = (good) ? &good_table : &other_table)

static void
forge (char *bytes)
{
  /* An object of another type, whose callback lies at the right place.  */
  static struct
  {
    void (*done) (int);
  } job;
  HIDE (&job)->done = same_type;
  POKE (bytes,
	is (target, "fake-table") ? (uintptr_t)&job : (uintptr_t)&other_table);
}

OPAQUE static void
use (Holder *holder)
{
  holder->ops->run (42);
}

#include "slot.h"
