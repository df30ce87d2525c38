// Casts, type names and late calls on objects that libstdc++ constructed.
#include "case.h"
#include <fstream>
#include <iostream>
#include <locale>
#include <sstream>
#include <thread>
#include <typeinfo>
struct Logger : std::ostringstream
{
  ~Logger () override
  {
    CHECK (str () == "7");
  }
};
struct Failure : std::runtime_error
{
  using runtime_error::runtime_error;
};
OPAQUE static int
argument ()
{
  return 'a';
}
int
main ()
{
  std::ios_base *stream = HIDE (&std::cout);
  CHECK (dynamic_cast<std::ostream *> (stream)
	 && typeid (*stream) == typeid (std::ostream));
  CHECK (std::use_facet<std::ctype<char>> (std::locale ())
	     .toupper (static_cast<char> (argument ()))
	 == 'A');
  Logger () << 7;
  std::ifstream missing;
  missing.exceptions (std::ios::failbit);
  bool caught = false;
  try
    {
      missing.open ("/nonexistent");
    }
  catch (const std::exception &e)
    {
      caught = *e.what ();
    }
  CHECK (caught);
  std::exception_ptr saved;
  std::thread ([&] {
    try
      {
	throw Failure ("x");
      }
    catch (...)
      {
	saved = std::current_exception ();
      }
  }).join ();
  try
    {
      std::rethrow_exception (saved);
    }
  catch (std::runtime_error copy)
    {
      CHECK (*HIDE (&copy)->what () == 'x');
    }
}
