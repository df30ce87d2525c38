// One victim for each entry of the ignorelist, and some that none may match.
#include "probe.h"

int
wanted (int n)
{
  return n;
}

static int
other (int)
{
  _exit (42);
}

void
corrupt_callback (callback *slot, corruption how)
{
  static callback volatile taken = other;
  if (how == OTHER_FUNCTION || how == NO_FUNCTION)
    POKE (slot, how == NO_FUNCTION ? STRAY_CODE () : PEEK (&taken));
}

int
Shape::area ()
{
  return 1;
}

struct Square : Shape
{
  int
  area () override
  {
    _exit (42);
  }
};

Shape *
corrupt_shape (corruption how)
{
  static uintptr_t fake[4];
  Shape *shape = HIDE (new Shape);
  POKE (&fake[2], STRAY_CODE ());
  POKE (shape,
	how == NO_VTABLE ? (uintptr_t)&fake[2] : PEEK (HIDE (new Square)));
  return shape;
}

static bool
diverts (int (*victim) (corruption), corruption how)
{
  int status = 0;
  if (fork () == 0)
    {
      close (STDERR_FILENO);
      victim (how);
      _exit (0);
    }
  wait (&status);
  return WIFEXITED (status) && WEXITSTATUS (status) == 42;
}

static const char *
grade (int (*victim) (corruption), corruption mild, corruption wild)
{
  if (diverts (victim, wild))
    return "unchecked";
  return diverts (victim, mild) ? "loose" : "bound";
}

void
probe (const char *name, int (*victim) (corruption))
{
  printf ("%s: fptr %s, vptr %s, return %s\n", name,
	  grade (victim, OTHER_FUNCTION, NO_FUNCTION),
	  grade (victim, OTHER_CLASS, NO_VTABLE),
	  diverts (victim, RETURN_ADDRESS) ? "unchecked" : "bound");
}

#define FUNCTION(name)             \
  OPAQUE int name (corruption how) \
  {                                \
    VICTIM (how);                  \
  }

FUNCTION (unlisted)
FUNCTION (plain)
FUNCTION (loosened)
FUNCTION (mangled)
FUNCTION (star_anything)
FUNCTION (mark_1)
FUNCTION (mark_12)
FUNCTION (range_b)
FUNCTION (range_x)
FUNCTION (brace_one)
FUNCTION (brace_two)
FUNCTION (brace_three)
FUNCTION (commented)
FUNCTION (commented_out)
FUNCTION (only_return)
FUNCTION (only_fptr)
FUNCTION (only_vptr)
FUNCTION (return_and_fptr)
FUNCTION (both_pointers)

namespace app
{
struct Class
{
  static FUNCTION (method);
  static FUNCTION (scoped);
};
}

template <typename T>
static void
probe_field (const char *name)
{
  auto victim = [] (corruption how) {
    T *holder = HIDE (new T{ wanted });
    corrupt_callback (&holder->call, how);
    return holder->call (1) + 1;
  };
  printf ("%s: %s\n", name, grade (victim, OTHER_FUNCTION, NO_FUNCTION));
}

#define HOLDER(name) \
  struct name        \
  {                  \
    callback call;   \
  }

HOLDER (Unlisted);
HOLDER (ByType);
HOLDER (ByBareType);
HOLDER (ByField);
HOLDER (ByBareField);
HOLDER (InOtherSection);
template <typename> HOLDER (Template);
typedef HOLDER () ByTypedef;

struct Renamed
{
  callback by_field_alone;
};

static int
by_field_alone (corruption how)
{
  Renamed *holder = HIDE (new Renamed{ wanted });
  corrupt_callback (&holder->by_field_alone, how);
  return holder->by_field_alone (1) + 1;
}

#define GLOBAL(name)                      \
  static callback name##_hook = wanted;   \
  static int name (corruption how)        \
  {                                       \
    corrupt_callback (&name##_hook, how); \
    return name##_hook (1) + 1;           \
  }

GLOBAL (unlisted_global)
GLOBAL (global)
GLOBAL (bare_global)

#define PROBE(name) probe (#name, name)
#define PROBE_FIELD(type) probe_field<type> (#type)
#define PROBE_SLOT(name) \
  printf (#name ": %s\n", grade (name, OTHER_FUNCTION, NO_FUNCTION))

int
main ()
{
  PROBE (unlisted);
  PROBE (plain);
  PROBE (loosened);
  PROBE (mangled);
  PROBE (app::Class::method);
  PROBE (app::Class::scoped);
  PROBE (star_anything);
  PROBE (mark_1);
  PROBE (mark_12);
  PROBE (range_b);
  PROBE (range_x);
  PROBE (brace_one);
  PROBE (brace_two);
  PROBE (brace_three);
  PROBE (commented);
  PROBE (commented_out);
  PROBE (only_return);
  PROBE (only_fptr);
  PROBE (only_vptr);
  PROBE (return_and_fptr);
  PROBE (both_pointers);
  PROBE_FIELD (Unlisted);
  PROBE_FIELD (ByType);
  PROBE_FIELD (ByBareType);
  PROBE_FIELD (Template<int>);
  PROBE_FIELD (ByTypedef);
  PROBE_FIELD (ByField);
  PROBE_FIELD (ByBareField);
  PROBE_FIELD (InOtherSection);
  PROBE_SLOT (by_field_alone);
  PROBE_SLOT (unlisted_global);
  PROBE_SLOT (global);
  PROBE_SLOT (bare_global);
}
