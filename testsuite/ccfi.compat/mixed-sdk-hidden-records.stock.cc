#include "mixed-sdk-hidden-records.h"
static int
twice (int n)
{
  return 2 * n;
}
std::map<int, InMap>
make_map ()
{
  return { { 0, { twice } } };
}
std::shared_ptr<void>
make_erased ()
{
  return std::make_shared<Erased> (Erased{ twice });
}
Head *
make_head ()
{
  auto *whole = new Whole;
  whole->run = twice;
  return whole;
}
