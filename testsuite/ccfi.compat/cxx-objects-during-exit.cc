// Static and thread-local objects are used after their destructors have run.
#include "case.h"
#include <optional>
#include <system_error>
#include <thread>
struct Category : std::error_category
{
  const char *
  name () const noexcept override
  {
    return "store";
  }
  std::string
  message (int) const override
  {
    return "full";
  }
};
struct Sink
{
  virtual int
  level ()
  {
    return 1;
  }
  virtual ~Sink ()
  {
  }
};
struct Logger
{
  long padding;
  Sink member;
  std::optional<Sink> optional;
  std::error_code last;
  ~Logger ()
  {
  }
};
// Made first, and so destroyed last.
struct User
{
  Sink *sinks[4];
  const std::error_category *category;
  ~User ()
  {
    for (Sink *sink : sinks)
      CHECK (!sink || HIDE (sink)->level () == 1);
    CHECK (!category || *HIDE (category)->name () == 's');
  }
};
static User user;
static Sink global_array[2];
static Logger logger;
static void
work ()
{
  thread_local User user;
  thread_local Sink sink, array[2];
  user.sinks[0] = &sink;
  user.sinks[1] = &array[1];
}
int
main ()
{
  static Category category;
  static Sink array[3];
  user.category = &category;
  user.sinks[0] = &global_array[1];
  user.sinks[1] = &array[2];
  user.sinks[2] = &logger.member;
  user.sinks[3] = &logger.optional.emplace ();
  for (int i = 0; i < 2; i++)
    std::thread (work).join ();
  work ();
}
