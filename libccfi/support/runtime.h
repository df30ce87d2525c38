/* What every file of libccfi shares: the exported routines and the sealed
   state.
   SPDX-License-Identifier: MIT  */

#ifndef CCFI_RUNTIME_H
#define CCFI_RUNTIME_H

#include "libccfi/support/hashes.h"
#include "libccfi/support/variant.h"

/* C cannot call or define a light routine.  */
#define CCFI_DECLARE(name, effect, spec, result, parameters) \
  CCFI_DECLARE_##effect (result __ccfi_##name parameters)
#define CCFI_DECLARE_PURE(prototype) CCFI_EXPORT prototype;
#define CCFI_DECLARE_WRITES(prototype) CCFI_EXPORT prototype;
#define CCFI_DECLARE_CALLS(prototype) CCFI_EXPORT prototype;
#define CCFI_DECLARE_TWICE(prototype) CCFI_EXPORT prototype;
#define CCFI_DECLARE_LIGHT_CONST(prototype)
#define CCFI_DECLARE_LIGHT_PURE(prototype)
#define CCFI_DECLARE_LIGHT_WRITES(prototype)
CCFI_ROUTINES (CCFI_DECLARE)

enum
{
  CCFI_AES_ROUNDS = 10,
  CCFI_PATH_SIZE = 1024
};

enum ccfi_mode
{
  /* No constructor has run.  Only ifunc resolvers, a .preinit_array and
     libc's start-up run this early; their pointers pass unchecked.  */
  CCFI_STARTING,
  CCFI_ENFORCE,
  CCFI_AUDIT,
  CCFI_OFF
};

/* All zero for no file.  */
struct ccfi_file_id
{
  uint64_t device;
  uint64_t inode;
  bool deleted; /* Then a new file may get its number once it is closed.  */
};

struct ccfi_counters;
struct ccfi_late_entry;
struct ccfi_module;
struct ccfi_readers;
struct ccfi_relocated;
struct ccfi_sites;
struct ccfi_spare_table;
struct link_map;

/* Every input to a security decision that is no register and has no MAC.
   It fills one page, which is read-only once start-up is over.  */
struct __attribute__ ((aligned (CCFI_PAGE_SIZE))) ccfi_state
{
  /* Rounds 1 to 10; not secret.  The vault relies on their being first.  */
  uint8_t round_keys[CCFI_AES_ROUNDS][16];
  /* The first is CCFI_RETURN_MASK.  */
  uint64_t return_mask[2];
  /* By ccfi_function_index: no function that goes here has a stand-in.  */
  bool no_stand_in[1 << CCFI_STAND_IN_BITS];
  struct ccfi_counters *counters; /* Null unless stats= is set.  */
  bool under_valgrind;
  enum ccfi_mode mode;
  bool mode_locked; /* Only ccfi-check reads it.  */
  bool require_xom;
  bool no_syslog;
  bool started_unfiltered; /* By seccomp.  */
  bool has_rdrand;
  /* Whether mmap gives the address that we ask for.  Valgrind's does not.  */
  bool hints_obeyed;
  /* Whether qsort and qsort_r are libc's own.  */
  bool libc_sorts;
  /* Those of the allocator's routines whose blocks MEASURE understands.  */
  struct
  {
    size_t (*measure) (void *);
    ccfi_code free, realloc, reallocarray;
    /* Not under Valgrind, which takes libc's place unseen.  */
    bool is_libcs;
  } heap;
  /* Where a signal frame's XSAVE area holds PKRU; 0 without PKU.  */
  uint32_t pkru_offset;
  /* libc's own signal, sysv_signal and sigset, where they can be found.  */
  ccfi_code libc_installers[3];
  /* The modules that are never unloaded, in search order.  */
  const struct ccfi_module *modules;
  size_t module_count;
  /* In the loader's list, dlopen adds modules after this one.  */
  const struct link_map *last_permanent;
  const struct ccfi_late_entry *late_modules;
  /* These are large, and so no variables; see few-pages.ld.  */
  struct ccfi_readers *late_readers;
  struct ccfi_spare_table *spare_tables;
  char *reserve;
  /* Where the constructors of this runtime's modules jump.  */
  uintptr_t module_start;
  /* The addresses that the loader put in writable memory.  */
  const struct ccfi_relocated *relocated;
  size_t relocated_count;
  /* What descriptor 2 was at start-up, and the root that the log is under. */
  struct ccfi_file_id first_stderr;
  struct ccfi_file_id first_root;
  /* With stats=, its read-only path and the checks that were counted.  */
  const char *stats_path;
  struct ccfi_sites *sites;
  /* Each is empty unless an option has called for it.  */
  char log_path[CCFI_PATH_SIZE];
  char program_path[CCFI_PATH_SIZE];
};

CCFI_CHECK_OFFSET (CCFI_STATE_RETURN_MASK, struct ccfi_state, return_mask);
CCFI_CHECK_OFFSET (CCFI_STATE_NO_STAND_IN, struct ccfi_state, no_stand_in);
CCFI_CHECK_OFFSET (CCFI_STATE_COUNTERS, struct ccfi_state, counters);
CCFI_CHECK_OFFSET (CCFI_STATE_UNDER_VALGRIND, struct ccfi_state,
		   under_valgrind);

extern struct ccfi_state ccfi_state CCFI_INTERNAL;

static inline bool
ccfi_checking_p (void)
{
  return likely (ccfi_state.mode == CCFI_ENFORCE
		 || ccfi_state.mode == CCFI_AUDIT);
}

/* Read a word that may be unaligned, exactly once.  */
static inline uintptr_t
ccfi_read_word (uintptr_t address)
{
  typedef uintptr_t __attribute__ ((aligned (1), may_alias)) any_word;
  return *(const volatile any_word *)address;
}

static inline void
ccfi_write_word (uintptr_t address, uintptr_t value)
{
  typedef uintptr_t __attribute__ ((aligned (1), may_alias)) any_word;
  *(volatile any_word *)address = value;
}

#endif
