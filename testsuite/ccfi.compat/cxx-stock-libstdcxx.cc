// Objects made inside stock libstdc++, and hardened classes that it calls
// back.
#include "case.h"
#include <filesystem>
#include <future>
#include <iostream>
#include <memory_resource>
#include <regex>
#include <sstream>
struct Counter : std::streambuf
{
  int seen = 0;
  int
  overflow (int c) override
  {
    return seen++, c;
  }
};
int
main ()
{
  Counter counter;
  std::ostream out (&counter);
  out << 1.5 << std::endl;
  CHECK (counter.seen == 4);
  std::unique_ptr<std::istream> in (new std::stringstream ("17"));
  int n;
  CHECK (*in >> n && n == 17);
  try
    {
      n = std::stoi ("x");
    }
  catch (const std::exception &e)
    {
      CHECK (*e.what ());
    }
  try
    {
      (void)std::filesystem::file_size ("/nonexistent");
    }
  catch (const std::system_error &e)
    {
      CHECK (!e.code ().message ().empty ());
    }
  CHECK (std::regex_match ("aab", std::regex ("a+b")));
  CHECK (std::async (std::launch::async, [] { return 5; }).get () == 5);
  std::pmr::monotonic_buffer_resource pool;
  CHECK (std::pmr::vector<int> (100, 1, &pool).back () == 1);
}
