// A fault in an access that has marks reaches the handler around it.
/* { dg-options "-fnon-call-exceptions" } */
#include "entry.h"
#include <csignal>
#include <new>
#include <sys/mman.h>
struct large
{
  int (*run[6]) (int);
};
struct Shape
{
  virtual int
  sides ()
  {
    return 3;
  }
};
static volatile int sink;

template <typename Record>
OPAQUE static void
take (Record record)
{
  if (sink)
    throw record;
}
template <typename Action>
OPAQUE static bool
faults (Action action)
{
  try
    {
      action ();
    }
  catch (int)
    {
      return true;
    }
  return false;
}
#define FAULTS(statement) CHECK (faults ([=] { statement; }))

int
main ()
{
  struct sigaction action = {};
  action.sa_handler = [] (int number) { throw number; };
  action.sa_flags = SA_NODEFER;
  sigaction (SIGSEGV, &action, nullptr);

  auto *page
      = static_cast<entry *> (mmap (nullptr, 4096, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  *page = entry{ 0, twice };
  Shape *shape = new (page + 8) Shape;
  mprotect (page, 4096, PROT_READ);
  FAULTS (page->run = thrice);
  FAULTS (page->run = nullptr);
  FAULTS (*page = (entry{ 1, HIDE (thrice) }));
  CHECK (HIDE (page)->run (1) == 2);

  mprotect (page, 4096, PROT_NONE);
  FAULTS (take (*page));
  FAULTS (take (*reinterpret_cast<large *> (page)));
  FAULTS (sink = page->run (1));
  FAULTS (sink = shape->sides ());
}
