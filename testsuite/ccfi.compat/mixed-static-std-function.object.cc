#include <functional>
std::function<int (int)>
make_function ()
{
  return [] (int n) { return 2 * n; };
}
