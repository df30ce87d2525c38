// Records that Abseil's compiled code moves, and its erased callables.
// Needs: absl_flat_hash_map absl_cord absl_status
#include "common.h"
#include "entry.h"
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/functional/any_invocable.h>
#include <absl/status/status.h>
#include <absl/strings/cord.h>

int
main ()
{
  int total = 0;
  static const std::string text (1000, 'x');
  {
    absl::Cord cord = absl::MakeCordFromExternal (
	text, [&, run = twice] { total += run (1); });
    absl::Status status = absl::AbortedError ("stopped");
    status.SetPayload ("key", cord);
    status.ForEachPayload ([&] (absl::string_view, const absl::Cord &value) {
      total += value == text;
    });
  }
  CHECK (total == 3);

  absl::InlinedVector<absl::AnyInvocable<int ()>, 2> jobs;
  absl::InlinedVector<entry, 2> entries;
  absl::flat_hash_map<int, entry> table;
  absl::flat_hash_map<int, std::function<int (int)>> functions;
  for (int i = 0; i < 100; i++)
    {
      jobs.emplace_back ([record = ENTRY (i)] { return record.run (1); });
      entries.push_back (ENTRY (i));
      functions[i] = entries[i].run;
      table[i] = ENTRY (i);
      CHECK_ENTRY (table[i / 2]);
    }
  // With enough erasures, the library rehashes a table where it is.
  for (int i = 100; i < 2000; i++)
    {
      table.erase (i - 100);
      table[i] = ENTRY (i);
    }
  for (const auto &[key, record] : table)
    CHECK_ENTRY (record);
  auto copies = entries;
  for (int i = 0; i < 100; i++)
    CHECK (jobs[i]() == copies[i].run (1) && functions[i](1) == jobs[i]());
}
