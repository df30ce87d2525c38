/* How strong the executed checks are, and where the weaker ones stand.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_SITES_H
#define CCFI_SITES_H

#include "libccfi/support/runtime.h"

/* Why a check needs no tag.  docs/counters.md explains each.  */
enum ccfi_reason
{
  CCFI_NO_REASON, /* So it is bound.  */
  /* It falls back.  */
  CCFI_STOCK_WRITER,
  CCFI_BASE_VALUE,
  CCFI_STARTING_MODULE,
  CCFI_READ_ONLY_SLOT,
  CCFI_ZERO_DATA,
  /* It is loose.  */
  CCFI_LOOSE_SLOT,
  CCFI_LOOSENED_SLOT,
  CCFI_NO_SLOT,
  CCFI_SPILLED,
  CCFI_REASONS,
  CCFI_FIRST_FALLBACK = CCFI_STOCK_WRITER,
  CCFI_FIRST_LOOSE = CCFI_LOOSE_SLOT
};

enum
{
  CCFI_SITE_BITS = 15,
  CCFI_SITE_TEXT = 256
};

/* A copy, since the module may be gone at exit.  Any text may be empty.  */
struct ccfi_site_names
{
  uintptr_t offset;
  char module[CCFI_SITE_TEXT];
  char function[CCFI_SITE_TEXT];
  char slot[CCFI_SITE_TEXT];
  char writer[CCFI_SITE_TEXT];
};

struct ccfi_site
{
  uint64_t key; /* The caller and the reason, or 0.  */
  uint64_t count;
};

struct ccfi_sites
{
  uint64_t checks[CCFI_REASONS];
  uint64_t excuses[1 << CCFI_SITE_BITS]; /* A cache for strength.c.  */
  struct ccfi_site sites[1 << CCFI_SITE_BITS];
  struct ccfi_site_names names[1 << CCFI_SITE_BITS];
  /* Room for the longest line: by the end, a sandbox may forbid mmap.  */
  char line[1 << 18];
};

static inline enum ccfi_reason
ccfi_site_reason (const struct ccfi_site *site)
{
  return site->key % CCFI_REASONS;
}

/* Count a check that CALLER makes of the slot NAME, which may be null.  If its
   site is new, return the names, for a writer to be added.  */
struct ccfi_site_names *ccfi_count_check (enum ccfi_reason reason,
					  uintptr_t caller, const char *name);

/* Copy TEXT, which may be null, to one of those names.  */
void ccfi_set_site_text (char *name, const char *text);

#endif
