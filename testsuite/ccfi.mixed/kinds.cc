// Many kinds of pointers in one program, for linkers.exp.  With no argument it
// uses each as it should.  An argument names one to corrupt.
#include "ops.h"

#include <functional>
#include <sstream>
#include <string_view>

extern "C"
{
  int in_no_library (void);
  int __popcountdi2 (long);
  extern int (*__start_starters[]) (int), (*__stop_starters[]) (int);

  OPAQUE __attribute__ ((used, aligned (64))) static int
  only_called (int n)
  {
    DIVERTED ();
    return n;
  }

  __attribute__ ((used)) static int
  in_relative_table (int n)
  {
    // Words of an unwind entry, which look like a table of offsets.
    __asm__ (".rept 4; .rept 2; .cfi_val_encoded_addr %rdx, 0x1b, only_called;"
	     ".cfi_escape 0, 0, 0; .endr; .cfi_escape 0; .endr");
    return n + 1;
  }
}

#ifdef COLLECTED
int
never_used ()
{
  return in_no_library ();
}
int (*never_used_table[]) () = { never_used };
#endif

namespace
{

// These three have the same code.
OPAQUE int
twin (int n)
{
  return n + 1;
}
OPAQUE unsigned
unsigned_twin (unsigned n)
{
  return n + 1;
}
OPAQUE int
called_twin (int n)
{
  return n + 1;
}

struct shape
{
  virtual int
  run (int n)
  {
    return n + 1;
  }
};
struct other_shape : shape
{
  int
  run (int n) override
  {
    DIVERTED ();
    return n;
  }
};

struct guard
{
  OPAQUE ~guard ()
  {
  }
};

OPAQUE void
may_throw (int n)
{
  if (n < 0)
    throw n;
}

// It has another CIE than the rest, and a cold part.
OPAQUE int
with_cleanup (int n)
{
  guard cleanup;
  may_throw (n);
  DIVERTED ();
  return n;
}

struct
{
  int (*run) (int);
  void (*any) ();
} own = { twin, (void (*) ())unsigned_twin };
thread_local int (*per_thread) (int) = twin;
union
{
  long number;
  int (*run) (int);
} loose = { .run = twin };
shape one_shape;
other_shape another_shape;
__attribute__ ((used, retain, section ("starters"))) void *starter
    = (void *)twin;

// Where the instruction "call NAME" goes.  That takes no address.
#define CALLEE(name)                                                       \
  ({                                                                       \
    const char *after;                                                     \
    int distance;                                                          \
    __asm__ ("jmp 1f; call " name "; 1: lea 1b(%%rip), %0" : "=r"(after)); \
    memcpy (&distance, after - sizeof distance, sizeof distance);          \
    after + distance;                                                      \
  })

OPAQUE void
corrupt (std::string_view kind, ops *shared, void *function)
{
  if (kind == "private")
    POKE (&own.run, UNWANTED ());
  else if (kind == "package")
    POKE (&shared->run, UNWANTED ());
  else if (kind == "installed")
    POKE (function, with_cleanup);
  else if (kind == "thread-local")
    POKE (&per_thread, UNWANTED ());
  else if (kind == "vtable")
    POKE (&one_shape, PEEK (&another_shape));
  else if (kind == "unaddressed")
    POKE (&loose, CALLEE ("only_called"));
  else if (kind == "inside")
    POKE (&loose, STRAY_CODE ());
  else if (kind == "padding")
    POKE (&loose, CALLEE ("only_called") - 1);
  else if (kind == "plt")
    POKE (&loose, CALLEE ("_Exit@PLT"));
  else if (kind == "libgcc")
    POKE (&loose, CALLEE ("__popcountdi2"));
}

OPAQUE int
from_relative_table (int n)
{
  const int *table;
  __asm__ (".pushsection .rodata; .balign 4; 1: .long in_relative_table - .;"
	   ".popsection; lea 1b(%%rip), %0"
	   : "=r"(table));
  return ((int (*) (int)) ((uintptr_t)table + *table)) (n);
}

} // namespace

int
main (int argc, char **argv)
{
  ops shared;
  fill (&shared);
  std::function<int (int)> function = twin;
  corrupt (argc > 1 ? argv[1] : "", &shared, &function);

  CHECK (HIDE (&own)->run (1) == 2);
  CHECK (((unsigned (*) (unsigned))HIDE (&own)->any) (1) == 2);
  CHECK (called_twin (1) == 2);
  CHECK (shared.run (1) == 2);
  CHECK (function (1) == 2);
  CHECK (per_thread (1) == 2);
  CHECK (HIDE (&one_shape)->run (1) == 2);
  if (HIDE (&loose)->run (42) != 43)
    DIVERTED ();
  CHECK ((*HIDE (__start_starters)) (1) == 2);
  CHECK (from_relative_table (1) == 2);

  std::ostringstream stream;
  stream << 1;
  try
    {
      with_cleanup (-1);
    }
  catch (int)
    {
      return stream.str () != "1";
    }
  return 1;
}
