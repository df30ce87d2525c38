// A coroutine frame holds resume and destroy pointers that builtins read.
/* { dg-options "-std=c++20" } */
#include "case.h"
#include <coroutine>
struct Counter
{
  struct promise_type
  {
    int value;
    Counter
    get_return_object ()
    {
      return { std::coroutine_handle<promise_type>::from_promise (*this) };
    }
    std::suspend_always
    initial_suspend ()
    {
      return {};
    }
    std::suspend_always
    final_suspend () noexcept
    {
      return {};
    }
    std::suspend_always
    yield_value (int n)
    {
      value = n;
      return {};
    }
    void
    return_void ()
    {
    }
    void
    unhandled_exception ()
    {
    }
  };
  std::coroutine_handle<promise_type> handle;
};
static int
twice (int n)
{
  return 2 * n;
}
OPAQUE static Counter
count (int (*f) (int))
{
  for (int i = 1; i <= 3; i++)
    co_yield f (i);
}
int
main ()
{
  auto handle = count (twice).handle;
  int total = 0;
  for (handle.resume (); !handle.done (); handle.resume ())
    total += handle.promise ().value;
  handle.destroy ();
  CHECK (total == 12);
  std::coroutine_handle<> (std::noop_coroutine ()).resume ();
}
