// strengths SCENE [erase]: check one slot 100 times, perhaps with no tags.
#include "library.h"
#include "package.h"
#include "tag-table.h"

#include <ccfi.h>
#include <dlfcn.h>

namespace
{

const int TIMES = 100;
bool erasing;

OPAQUE int
next (int n)
{
  return n + 1;
}

struct job
{
  int (*run) (int);
};
struct signal_box
{
  int (*volatile run) (int);
};
struct account
{
  int user __attribute__ ((ccfi_protected));
};

} // namespace

struct shape
{
  OPAQUE virtual int
  sides ()
  {
    return 3;
  }
  OPAQUE int
  corners ()
  {
    return 3;
  }
};
struct choice
{
  int (shape::*method) ();
};

job initialised = { next };
extern const job constant;
const job constant = { next };

// The table has a plane for a static's first tag, and one for protected data.
static void
erase_tag (const volatile void *slot, uintptr_t plane = 0)
{
  if (erasing)
    POKE (place_of_tag ((const void *)((uintptr_t)slot + (plane << 47))), 0);
}

template <typename Holder>
OPAQUE static void
call_each_time (const Holder *holder)
{
  for (int i = 0; i < TIMES; i++)
    CHECK (HIDE (holder)->run (i) >= 0);
}

template <typename Holder>
static void
store_and_call (int (*function) (int), bool has_tag = true)
{
  Holder *holder = new Holder;
  holder->run = function;
  if (has_tag)
    erase_tag (&holder->run);
  call_each_time (holder);
  delete holder;
}

static void
read_data (int value)
{
  /* The compiler cannot see where this one starts out.  */
  alignas (8) static char bytes[sizeof (account)];
  account *own = (account *)HIDE (bytes);
  HIDE (own)->user = value;
  erase_tag (own, 8);
  for (int i = 0; i < TIMES; i++)
    {
      __asm__ volatile ("" : : : "memory");
      CHECK (HIDE (own)->user == value);
    }
}

static void
call_virtual ()
{
  static shape *const one = new shape;
  erase_tag (one);
  for (int i = 0; i < TIMES; i++)
    CHECK (HIDE (one)->sides () == 3);
}

static void
call_method ()
{
  shape one;
  choice chosen;
  chosen.method = &shape::corners;
  erase_tag (&chosen);
  for (int i = 0; i < TIMES; i++)
    CHECK ((one.*HIDE (&chosen)->method) () == 3);
}

int
main (int argc, char **argv)
{
  erasing = argc > 2;
  auto scene = [argv] (const char *name) { return !strcmp (argv[1], name); };
  if (char *beside = strstr (argv[1], "-beside-"))
    {
      CHECK (
	  dlopen (strstr (beside, "user") ? "./libuser.so" : "./libstock.so",
		  RTLD_NOW));
      *beside = 0;
    }

  if (scene ("private"))
    store_and_call<job> (next);
  else if (scene ("package"))
    store_and_call<plugin> (next);
  else if (scene ("installed"))
    store_and_call<stream> (next);
  else if (scene ("installed-with-libc"))
    store_and_call<stream> (abs);
  else if (scene ("volatile"))
    store_and_call<signal_box> (next, false);
  else if (scene ("static"))
    {
      erase_tag (&initialised);
      erase_tag (&initialised, 1);
      call_each_time (&initialised);
    }
  else if (scene ("constant"))
    call_each_time (&constant);
  else if (scene ("virtual"))
    call_virtual ();
  else if (scene ("method"))
    call_method ();
  else if (scene ("data") || scene ("zero"))
    read_data (scene ("data"));
  else
    return 2;
}
