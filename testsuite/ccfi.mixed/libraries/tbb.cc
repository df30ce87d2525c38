// Tasks that run in TBB's threads, its containers, and exceptions through it.
// Needs: tbb
#include "common.h"
#include "entry.h"
#include <functional>
#include <tbb/concurrent_queue.h>
#include <tbb/concurrent_vector.h>
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

int
main ()
{
  tbb::concurrent_vector<entry> entries;
  tbb::concurrent_bounded_queue<std::function<int ()>> jobs;
  tbb::task_arena arena (2);
  arena.execute ([&] {
    tbb::parallel_for (0, 100, [&] (int i) {
      entries.push_back (ENTRY (i));
      jobs.push ([record = ENTRY (i)] { return record.run (1); });
    });
  });
  entries.shrink_to_fit ();
  for (const entry &record : entries)
    CHECK_ENTRY (record);

  std::atomic<int> total{ 0 };
  tbb::task_group group;
  for (std::function<int ()> job; jobs.try_pop (job);)
    group.run ([&, job] { total += job (); });
  group.wait ();
  CHECK (total == 250);

  std::function<void ()> failures[]
      = { [] { throw std::runtime_error ("ours"); },
	  // The library itself throws for a step of zero.
	  [] { tbb::parallel_for (0, 1, 0, [] (int) {}); } };
  for (const auto &failure : failures)
    try
      {
	group.run (failure);
	group.wait ();
      }
    catch (const std::exception &error)
      {
	total += *error.what () != '\0';
      }
  CHECK (total == 252);
}
