// Slots that the library copies, and whose functions are stored as one type.
// Needs: sigc++-3.0
#include "common.h"
#include "entry.h"
#include <functional>
#include <sigc++/sigc++.h>
#include <vector>

struct Listener : sigc::trackable
{
  virtual int
  hear (int n)
  {
    return n;
  }
  virtual ~Listener () = default;
};

struct Adder : Listener
{
  int total = 0;
  int
  hear (int n) override
  {
    return total += n;
  }
};

OPAQUE static int
call (sigc::slot<int (int)> slot, int n)
{
  return slot (n);
}

int
main ()
{
  sigc::signal<int (int)> signal;
  signal.connect (sigc::ptr_fun (twice));
  Listener *listener = new Adder;
  sigc::connection link
      = signal.connect (sigc::mem_fun (*listener, &Listener::hear));
  CHECK (signal.emit (3) == 3 && call (signal.make_slot (), 4) == 7);
  delete listener;
  CHECK (!link.connected () && signal.emit (3) == 6);

  std::vector<sigc::slot<int (int)>> slots;
  for (int i = 0; i < 10; i++)
    slots.emplace_back (sigc::bind (
	[] (int n, entry record) { return record.run (n); }, ENTRY (i)));
  slots.erase (slots.begin ());
  CHECK (call (slots[0], 1) == 3 && call (slots[1], 1) == 2);
  slots[0] = std::function<int (int)> (thrice);
  signal.connect (sigc::compose (slots[0], slots[1]));
  CHECK (signal.emit (1) == 6);
}
