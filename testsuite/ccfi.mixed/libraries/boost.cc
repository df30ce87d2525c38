// Options with notifiers, threads, and exceptions from compiled Boost.
// Needs: -lboost_program_options -lboost_thread -lboost_filesystem
#include "common.h"
#include "entry.h"
#include <boost/filesystem/operations.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/variables_map.hpp>
#include <boost/thread/thread_only.hpp>

namespace options = boost::program_options;

static std::pair<std::string, std::string>
plus_sign (const std::string &word)
{
  if (word[0] == '+')
    return { "level", word.substr (1) };
  return {};
}

int
main ()
{
  int level = 0, caught = 0;
  options::options_description known;
  known.add_options () (
      "level", options::value<int> ()->notifier ([&, run = twice] (int n) {
	level = run (n);
      })) ("flag", "");
  CHECK (known.find ("flag", false).semantic ()->max_tokens () == 0);
  for (const char *word : { "+4", "--unknown", "--level=x" })
    try
      {
	options::variables_map values;
	std::vector<std::string> words{ word };
	store (options::command_line_parser (words)
		   .options (known)
		   .extra_parser (plus_sign)
		   .run (),
	       values);
	notify (values);
	CHECK (values["level"].as<int> () == 4);
      }
    catch (const std::exception &error)
      {
	caught += strstr (error.what (), "option") != nullptr;
      }
  CHECK (level == 8 && caught == 2);

  boost::thread thread ([&] {
    boost::this_thread::at_thread_exit ([&] { level = thrice (level); });
    for (;;)
      boost::this_thread::interruption_point ();
  });
  thread.interrupt ();
  thread.join ();
  CHECK (level == 24);

  try
    {
      boost::filesystem::file_size ("/dev/null/none");
    }
  catch (const boost::system::system_error &error)
    {
      CHECK (strstr (error.what (), "none")
	     && !error.code ()
		     .category ()
		     .message (error.code ().value ())
		     .empty ());
      caught++;
    }
  CHECK (caught == 3);
}
