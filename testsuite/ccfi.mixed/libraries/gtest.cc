// Fixtures, listeners and parameters, with the library linked statically.
// Needs: gtest
#include "common.h"
#include "entry.h"
#include <gtest/gtest.h>

struct Counter : testing::EmptyTestEventListener
{
  int passed = 0;
  void
  OnTestEnd (const testing::TestInfo &test) override
  {
    passed += test.result ()->Passed ();
  }
};

struct Multiples : testing::TestWithParam<int (*) (int)>
{
  std::function<int (int)> run;
  void
  SetUp () override
  {
    run = GetParam ();
  }
};

TEST_P (Multiples, Grow)
{
  EXPECT_GT (run (1), 1);
}

INSTANTIATE_TEST_SUITE_P (Both, Multiples, testing::Values (twice, thrice));

TEST (Matchers, CallTheLibrary)
{
  // The library builds this matcher and its table of functions.
  testing::Matcher<const std::string &> matcher ("text");
  auto copy = matcher;
  EXPECT_TRUE (copy.Matches ("text"));
}

int
main (int argc, char **argv)
{
  testing::InitGoogleTest (&argc, argv);
  auto &listeners = testing::UnitTest::GetInstance ()->listeners ();
  testing::TestEventListener *printer
      = listeners.Release (listeners.default_result_printer ());
  printer->OnTestProgramStart (*testing::UnitTest::GetInstance ());
  delete printer;
  Counter *counter = new Counter;
  listeners.Append (counter);
  return RUN_ALL_TESTS () || counter->passed != 3;
}
