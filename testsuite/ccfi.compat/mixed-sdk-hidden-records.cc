// A library in C++ may fill any record of the headers that it shares.
#include "mixed-sdk-hidden-records.h"
#include "case.h"
int
main ()
{
  CHECK (make_map ().at (0).run (1) == 2);
  CHECK (std::static_pointer_cast<Erased> (make_erased ())->run (1) == 2);
  CHECK (static_cast<Whole *> (make_head ())->run (1) == 2);
}
