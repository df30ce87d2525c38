/* The line that stats= asks for.  docs/counters.md has its keys.
   SPDX-License-Identifier: MIT  */

#include "libccfi/report/stats.h"

#include "libccfi/report/sites.h"
#include "libccfi/support/counters.h"
#include "libccfi/support/filters.h"
#include "libccfi/support/json.h"
#include "libccfi/support/log.h"
#include "libccfi/support/output.h"
#include "libccfi/tags/facts.h"
#include "libccfi/tags/walk.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum
{
  LISTED_SITES = 10
};

CCFI_THREAD_LOCAL uint64_t ccfi_own_macs;

static const char reason_names[CCFI_REASONS][16]
    = { [CCFI_STOCK_WRITER] = "stock_writer",
	[CCFI_BASE_VALUE] = "base_value",
	[CCFI_STARTING_MODULE] = "starting_module",
	[CCFI_READ_ONLY_SLOT] = "read_only",
	[CCFI_ZERO_DATA] = "zero",
	[CCFI_LOOSE_SLOT] = "loose_slot",
	[CCFI_LOOSENED_SLOT] = "loosened",
	[CCFI_NO_SLOT] = "no_slot",
	[CCFI_SPILLED] = "spilled" };

#define MISS_NAME(name) #name,
static const char miss_names[][24] = { CCFI_MISSES (MISS_NAME) };

/* Atexit itself would bind the handler to a module.  */
extern int __cxa_atexit (void (*handler) (void *), void *data, void *module);

/* A child of fork starts from zero, so that the lines add up.  */
static void *
map_counts (size_t size)
{
  void *counts = ccfi_map (size);
  ccfi_syscall (SYS_madvise, (long)counts, (long)size, MADV_WIPEONFORK);
  return counts;
}

void
ccfi_counting_start (enum ccfi_mode mode)
{
  ccfi_state.sites = map_counts (sizeof *ccfi_state.sites);
  if (mode != CCFI_OFF)
    ccfi_state.counters = map_counts (sizeof *ccfi_state.counters);
}

static uint64_t
sum (const uint64_t *first, const uint64_t *end)
{
  uint64_t total = 0;
  while (first < end)
    total += *first++;
  return total;
}

static void
add_text (struct ccfi_buffer *json, const char *key, const char *text)
{
  if (*text)
    ccfi_json_string (json, key, text, CCFI_SITE_TEXT);
}

struct ranked
{
  struct ccfi_site site;
  size_t index;
};

static void
add_site (struct ccfi_buffer *json, const struct ranked *ranked)
{
  const struct ccfi_site *site = &ranked->site;
  const struct ccfi_site_names *names
      = &ccfi_state.sites->names[ranked->index];
  ccfi_json_literal (json, NULL, "{");
  ccfi_json_number (json, "count", site->count);
  add_text (json, "reason", reason_names[ccfi_site_reason (site)]);
  add_text (json, "module", names->module);
  ccfi_json_number (json, "offset", names->offset);
  add_text (json, "function", names->function);
  add_text (json, "slot", names->slot);
  add_text (json, "writer", names->writer);
  ccfi_json_append (json, "}");
}

/* Add the busiest sites with a reason from FIRST to before END.  Threads may
   still be counting, so each is read once.  */
static void
add_sites (struct ccfi_buffer *json, const char *key, enum ccfi_reason first,
	   enum ccfi_reason end)
{
  struct ranked busiest[LISTED_SITES + 1];
  size_t listed = 0;
  for (size_t i = 0; i < 1 << CCFI_SITE_BITS; i++)
    {
      struct ranked found = { ccfi_state.sites->sites[i], i };
      enum ccfi_reason reason = ccfi_site_reason (&found.site);
      if (reason < first || reason >= end)
	continue;
      size_t place = listed;
      for (; place && busiest[place - 1].site.count < found.site.count;
	   place--)
	busiest[place] = busiest[place - 1];
      busiest[place] = found;
      listed += listed < LISTED_SITES;
    }
  ccfi_json_literal (json, key, "[");
  for (size_t i = 0; i < listed; i++)
    add_site (json, &busiest[i]);
  ccfi_json_append (json, "]");
}

static void
add_checks (struct ccfi_buffer *json)
{
  const uint64_t *checks = ccfi_state.sites->checks;
  ccfi_json_literal (json, "checks", "{");
  ccfi_json_number (json, "bound", checks[CCFI_NO_REASON]);
  ccfi_json_number (
      json, "fallback",
      sum (checks + CCFI_FIRST_FALLBACK, checks + CCFI_FIRST_LOOSE));
  ccfi_json_number (json, "loose",
		    sum (checks + CCFI_FIRST_LOOSE, checks + CCFI_REASONS));
  ccfi_json_append (json, "}");

  ccfi_json_literal (json, "reasons", "{");
  for (int reason = CCFI_FIRST_FALLBACK; reason < CCFI_REASONS; reason++)
    ccfi_json_number (json, reason_names[reason], checks[reason]);
  ccfi_json_append (json, "}");
  add_sites (json, "fallback_sites", CCFI_FIRST_FALLBACK, CCFI_FIRST_LOOSE);
  add_sites (json, "loose_sites", CCFI_FIRST_LOOSE, CCFI_REASONS);
}

static void
add_counts (struct ccfi_buffer *json, const struct ccfi_counters *counters)
{
  ccfi_json_literal (json, "macs", "{");
  ccfi_json_number (json, "return", counters->return_macs);
  ccfi_json_number (json, "pointer", counters->pointer_macs);
  ccfi_json_append (json, "}");

  ccfi_json_literal (json, "misses", "{");
  for (size_t i = 0; i < CCFI_MISS_KINDS; i++)
    ccfi_json_number (json, miss_names[i], counters->misses[i]);
  ccfi_json_append (json, "}");
  ccfi_json_number (json, "tag_pages", ccfi_table_leaves ());
  ccfi_json_number (json, "null_loads", counters->null_loads);
  add_checks (json);
}

/* RESULT is a system call's.  */
static void
complain_of (long result)
{
  struct ccfi_line line;
  const char *cause = strerrordesc_np ((int)-result);
  ccfi_begin (&line, "cannot append the counts to ");
  ccfi_add (&line, ccfi_state.stats_path);
  ccfi_add (&line, ": ");
  ccfi_add (&line, cause ? cause : "unknown error");
  ccfi_print (&line);
}

/* What libccfi counts by itself would be half a picture.  */
static void
forget_counts (struct ccfi_counters *counters)
{
  *counters = (struct ccfi_counters){ 0 };
  memset (ccfi_state.sites, 0, offsetof (struct ccfi_sites, names));
}

static void
write_stats (void *unused)
{
  (void)unused;
  struct ccfi_counters counters = { 0 };
  if (ccfi_counting_p ())
    counters = *ccfi_state.counters;
  bool counted = counters.return_macs || counters.pointers_counted;
  if (!counted)
    forget_counts (&counters);

  long pid = ccfi_try_syscall (SYS_getpid, 0, 0, 0);
  struct ccfi_buffer json = CCFI_BUFFER_IN (ccfi_state.sites->line);
  ccfi_json_literal (&json, NULL, "{");
  ccfi_json_string (&json, "program", ccfi_program_path (), CCFI_PATH_SIZE);
  ccfi_json_number (&json, "pid", pid > 0 ? pid : 0);
  ccfi_json_literal (&json, "counted", counted ? "true" : "false");
  add_counts (&json, &counters);
  ccfi_json_append (&json, "}\n");

  /* Later, stdio would write over the line.  */
  if (ccfi_stats_share_file_p (STDOUT_FILENO))
    (void)fflush (stdout);
  long result = ccfi_append_to_stats (json.data, json.size);
  if (result < 0)
    complain_of (result);
}

void
ccfi_stats_start (void)
{
  /* By the time of its exit, the program may have closed stderr.  */
  long result = ccfi_hold_stats ();
  if (result < 0)
    {
      complain_of (result);
      return;
    }
  if (CCFI_BASE_IS_HARDENED)
    ccfi_learn (ccfi_fact (CCFI_CLAIM_ALLOWED, (uintptr_t)write_stats, 0));
  __cxa_atexit (write_stats, NULL, NULL);
}
