// Formatters and buffers of ours that the compiled library calls.
// Needs: fmt
#include "common.h"
#include "entry.h"
#include <fmt/args.h>
#include <fmt/format.h>
#include <system_error>

template <> struct fmt::formatter<entry> : fmt::formatter<int>
{
  auto
  format (const entry &record, format_context &context) const
  {
    return formatter<int>::format (record.run (record.key), context);
  }
};

OPAQUE static std::string
render (const char *pattern, fmt::format_args arguments)
{
  return fmt::vformat (pattern, arguments);
}

int
main ()
{
  entry record = ENTRY (5);
  CHECK (render ("{:>3}", fmt::make_format_args (record)) == " 15");
  fmt::dynamic_format_arg_store<fmt::format_context> store;
  for (int i = 0; i < 20; i++)
    store.push_back (ENTRY (i));
  CHECK (render ("{1} {18}", store) == "3 36");

  fmt::basic_memory_buffer<char, 4> buffer;
  fmt::format_to (fmt::appender (buffer), "{:100}", record);
  auto moved = std::move (buffer);
  fmt::format_to (fmt::appender (moved), "{:100}", record);
  CHECK (moved.size () == 200);

  std::system_error system = fmt::system_error (ENOENT, "{}", record);
  CHECK (strncmp (HIDE (&system)->what (), "15: ", 4) == 0);
  CHECK (system.code ().category ().name ());
  try
    {
      render ("{} {}", fmt::make_format_args (record));
    }
  catch (const std::exception &error)
    {
      return strstr (error.what (), "argument") == nullptr;
    }
  return 1;
}
