// std::atomic loads a large value into bytes, by way of libatomic.
// Only for abi=sysv.
/* { dg-options "-Wl,--no-as-needed -latomic" } */
#include "entry.h"
#include <atomic>
struct large
{
  long first;
  entry last;
};
static std::atomic<large> shared;
int
main ()
{
  shared.store ({ 0, { 1, thrice } });
  CHECK (shared.load ().last.run (1) == 3);
  CHECK (shared.exchange ({ 0, { 0, twice } }).last.run (1) == 3);
}
