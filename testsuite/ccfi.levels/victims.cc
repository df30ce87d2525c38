// With no argument it uses each pointer as it should.  An argument names a
// corruption.
#include "victims.h"

#include <string_view>

extern "C" OPAQUE __attribute__ ((used)) int
never_addressed (int n)
{
  DIVERTED ();
  return n;
}

namespace
{

std::string_view kind;

OPAQUE int
same_type (int n)
{
  DIVERTED ();
  return n;
}

// Of a type that nothing casts, not even the pinned libc.
OPAQUE float
other_type (float, short, double)
{
  DIVERTED ();
  return 0;
}

int (*volatile same_type_address) (int) = same_type;
float (*volatile other_type_address) (float, short, double) = other_type;

struct sibling : shape
{
  int
  run (int n) override
  {
    DIVERTED ();
    return n;
  }
} a_sibling;

struct stranger
{
  virtual int
  run (int n)
  {
    DIVERTED ();
    return n;
  }
} a_stranger;

struct second_base
{
  virtual int
  twice (int n)
  {
    return 2 * n;
  }
};
struct two_bases : sibling, second_base
{
} with_two_bases;
struct other_second : second_base
{
  int
  twice (int n) override
  {
    return n + n;
  }
} another_second;

uintptr_t
address_of_never_addressed ()
{
  const char *after;
  int distance;
  __asm__ ("jmp 1f; .byte 0xe8; .long never_addressed@PLT - 4;"
	   "1: lea 1b(%%rip), %0"
	   : "=r"(after));
  memcpy (&distance, after - sizeof distance, sizeof distance);
  return (uintptr_t)after + distance;
}

OPAQUE void
corrupt (task *job, shape *object)
{
  static uintptr_t forged[4];
  if (kind == "same-type")
    POKE (&job->run, PEEK (&same_type_address));
  else if (kind == "other-type")
    POKE (&job->run, PEEK (&other_type_address));
  else if (kind == "unaddressed")
    POKE (&job->run, address_of_never_addressed ());
  else if (kind == "no-function")
    POKE (&job->run, STRAY_CODE ());
  else if (kind == "sibling")
    POKE (object, PEEK (&a_sibling));
  else if (kind == "stranger")
    POKE (object, PEEK (&a_stranger));
  else if (kind == "forged")
    {
      POKE (&forged[1], PEEK (PEEK (&a_sibling) - sizeof (uintptr_t)));
      POKE (&forged[2], PEEK (PEEK (&a_sibling)));
      POKE (object, &forged[2]);
    }
}

// Puts stray code in SLOT, and in each word below it that holds its address.
OPAQUE void
overwrite_return (std::string_view victim, char *slot)
{
  if (kind != victim)
    return;
  uintptr_t original = PEEK (slot), stray = STRAY_CODE ();
  for (char *word = slot; word > RETURN_SLOT (); word -= sizeof original)
    if (PEEK (word) == original)
      POKE (word, stray);
}

OPAQUE int
calls (int n)
{
  overwrite_return ("return", RETURN_SLOT ());
  return n;
}

OPAQUE int
calls_on_one_path (int n)
{
  if (n)
    overwrite_return ("late-return", RETURN_SLOT ());
  return 1;
}

OPAQUE void
leaf (uintptr_t stray)
{
  if (stray)
    POKE (RETURN_SLOT (), stray);
}

} // namespace

OPAQUE int
use_task (task *job)
{
  return job->run (1);
}

OPAQUE int
use_shape (shape *object)
{
  return object->run (1);
}

int
main (int argc, char **argv)
{
  kind = argc > 1 ? argv[1] : "";
  task first, job;
  fill_task (&first);
  copy_task (&job, &first);
  shape *object = make_square ();
  corrupt (&job, object);

  CHECK (use_task (&job) == 2);
  CHECK (use_shape (object) == 2);
  CHECK (HIDE ((second_base *)&with_two_bases)->twice (2) == 4);
  CHECK (HIDE ((second_base *)&another_second)->twice (2) == 4);
  CHECK (calls (1) + calls_on_one_path (0) + calls_on_one_path (1) == 3);
  leaf (kind == "leaf" ? STRAY_CODE () : 0);
  delete object;
}
