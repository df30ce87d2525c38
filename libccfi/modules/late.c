/* The modules that dlopen has loaded.

   Each gets a digest when it is first seen: by its own constructor, after
   hardened code's dlopen, or else by a check.  The list of digests is
   read-only between changes.  An entry is added only for an ELF header in
   read-only memory, and closed only when the kernel says that the module is
   gone.  No digest is freed, since a check may be reading it; a module that
   comes back to its old place gets its old one.
   SPDX-License-Identifier: MIT  */

#include "libccfi/modules/late.h"

#include "libccfi/modules/digest.h"
#include "libccfi/modules/dynamic.h"
#include "libccfi/modules/references.h"
#include "libccfi/modules/rivals.h"
#include "libccfi/modules/turns.h"
#include "libccfi/support/output.h"
#include "libccfi/support/probes.h"
#include "libccfi/tags/facts.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>

enum state
{
  CLOSED,
  OPEN,
  CLAIMED
};

struct ccfi_late_entry
{
  uintptr_t start;
  uintptr_t end;
  const struct ccfi_digest *digest; /* Null at the end of the list.  */
  enum state state;
  bool opened_by_hardened_code;
};

enum
{
  /* Modules beyond these are read in place, as permanent ones are.  */
  CAPACITY = 4095
};

#define FOR_EACH_ENTRY(entry)                                         \
  for (const struct ccfi_late_entry *entry = ccfi_state.late_modules; \
       entry && __atomic_load_n (&(entry)->digest, __ATOMIC_ACQUIRE); \
       entry++)

void
ccfi_late_start (void)
{
  size_t size = (CAPACITY + 1) * sizeof *ccfi_state.late_modules;
  ccfi_state.late_modules = ccfi_map (size);
  ccfi_seal (ccfi_state.late_modules, size);
  ccfi_state.late_readers
      = ccfi_map (CAPACITY * sizeof *ccfi_state.late_readers);
}

/* Return SEALED, which is writable until it is sealed again.  */
static struct ccfi_late_entry *
unseal (const struct ccfi_late_entry *sealed)
{
  if (ccfi_syscall (SYS_mprotect, (long)sealed & -CCFI_PAGE_SIZE,
		    CCFI_PAGE_SIZE, PROT_READ | PROT_WRITE)
      < 0)
    ccfi_fatal ("mprotect cannot change the runtime's list of modules");
  return (struct ccfi_late_entry *)sealed;
}

static void
reseal (const struct ccfi_late_entry *entry)
{
  ccfi_seal ((void *)((uintptr_t)entry & -CCFI_PAGE_SIZE), CCFI_PAGE_SIZE);
}

static void
write_entry (const struct ccfi_late_entry *sealed,
	     const struct ccfi_digest *digest, enum state state)
{
  if (sealed->digest == digest && sealed->state == state)
    return;
  struct ccfi_late_entry *entry = unseal (sealed);
  if (sealed->digest != digest)
    {
      entry->start = digest->module.start;
      entry->end = digest->module.end;
      entry->opened_by_hardened_code = false;
      __atomic_store_n (&entry->digest, digest, __ATOMIC_RELEASE);
    }
  __atomic_store_n (&entry->state, state, __ATOMIC_RELEASE);
  reseal (entry);
}

/* What the loader says of the module at an address; zeros if it knows none. */
struct sighting
{
  uintptr_t start;
  uintptr_t end;
  uintptr_t unwind_index;
  const struct link_map *map;
};

__attribute__ ((noinline)) static struct sighting
ask_loader (uintptr_t address)
{
  struct dl_find_object found;
  if (_dl_find_object ((void *)address, &found) != 0)
    return (struct sighting){ 0 };
  return (struct sighting){ (uintptr_t)found.dlfo_map_start,
			    ccfi_page_end ((uintptr_t)found.dlfo_map_end),
			    (uintptr_t)found.dlfo_eh_frame,
			    found.dlfo_link_map };
}

static bool
agrees_p (const struct ccfi_late_entry *entry, const struct sighting *seen)
{
  if (entry->start != seen->start || entry->end != seen->end)
    return false;
  const struct ccfi_module *module = &entry->digest->module;
  const Elf64_Phdr *index = ccfi_module_header (module, PT_GNU_EH_FRAME);
  return seen->unwind_index == (index ? module->bias + index->p_vaddr : 0);
}

typedef bool entry_test (const struct ccfi_late_entry *entry,
			 const void *data);

/* Return the one entry for which TEST holds, or null.  Walks over the modules
   ask for each in turn, so start where the last search ended.  */
static const struct ccfi_late_entry *
find_entry (entry_test *test, const void *data)
{
  static size_t latest;
  const struct ccfi_late_entry *list = ccfi_state.late_modules;
  size_t first = __atomic_load_n (&latest, __ATOMIC_RELAXED) % CAPACITY;
  for (int round = 0; list && round < 2; round++)
    for (size_t i = round ? 0 : first;
	 __atomic_load_n (&list[i].digest, __ATOMIC_ACQUIRE)
	 && (!round || i < first);
	 i++)
      if (test (&list[i], data))
	{
	  if (i != first)
	    __atomic_store_n (&latest, i, __ATOMIC_RELAXED);
	  return &list[i];
	}
  return NULL;
}

static bool
open_as_seen_p (const struct ccfi_late_entry *entry, const void *seen)
{
  return entry->state != CLOSED && agrees_p (entry, seen);
}

/* Return the entry for what the loader has SEEN, if it is open.  */
static const struct ccfi_late_entry *
open_entry (const struct sighting *seen)
{
  return find_entry (open_as_seen_p, seen);
}

static bool
has_digest_p (const struct ccfi_late_entry *entry, const void *digest)
{
  return entry->digest == digest;
}

static const struct ccfi_late_entry *
entry_of (const struct ccfi_module *module)
{
  return module->digest ? find_entry (has_digest_p, module->digest) : NULL;
}

/* Return the entry of the module that the kernel finds at ADDRESS, or null.
   Ask only about those that agree with what the loader has SEEN or, if that is
   null, about those that are open.  If the caller is changing the list, enter
   the answers.  */
static const struct ccfi_late_entry *
current_entry (uintptr_t address, const struct sighting *seen, bool may_change)
{
  const struct ccfi_late_entry *current = NULL;
  FOR_EACH_ENTRY (entry)
  if (address >= entry->start && address < entry->end
      && (seen ? agrees_p (entry, seen) : entry->state != CLOSED))
    {
      bool present = ccfi_digest_current_p (entry->digest);
      if (present && (!current || current->state == CLOSED))
	current = entry;
      if (!present && may_change)
	write_entry (entry, entry->digest, CLOSED);
    }
  if (current && current->state == CLOSED && may_change)
    write_entry (current, current->digest, OPEN);
  return current;
}

/* Describe in *MODULE what the loader has SEEN, if it is real.  BLOCK is null,
   or shows that by being a constructor's argument.  */
CCFI_COLD static bool
read_module (const struct sighting *seen, uintptr_t block,
	     struct ccfi_module *module)
{
  const uint32_t elf_magic = 0x464c457f;
  const Elf64_Ehdr *file = (const Elf64_Ehdr *)seen->start;
  if (!file || ccfi_permanent_module (seen->start)
      || !ccfi_word_holds_p ((const uint32_t *)file, elf_magic)
      || (!block && ccfi_word_writable_p ((const uint32_t *)file)))
    return false;
  /* The loader forgets a module only after it has unmapped it, so that header
     may be of a successor, which is not ready until the loader knows it.  */
  struct sighting again = ask_loader (seen->start);
  return again.map && again.start == seen->start
	 && ccfi_module_read (module, file, again.map->l_name, block);
}

/* Return a place for a new entry, or null.  */
static const struct ccfi_late_entry *
free_entry (void)
{
  const struct ccfi_late_entry *closed = NULL;
  const struct ccfi_late_entry *end = ccfi_state.late_modules;
  for (; end->digest; end++)
    if (!closed
	&& (end->state == CLOSED
	    || (ccfi_state.late_modules[CAPACITY - 1].digest
		&& !ccfi_digest_current_p (end->digest))))
      closed = end;
  return end < ccfi_state.late_modules + CAPACITY ? end : closed;
}

/* Enter *MODULE, which has just been read, and make it refer to its digest.
   The caller is changing the list.  */
CCFI_COLD static void
enter (struct ccfi_module *module, enum state state)
{
  ccfi_refuse_other_version (module);
  struct ccfi_buffer buffer = { 0 };
  const struct ccfi_digest *digest = ccfi_digest_make (&buffer, module);
  const struct ccfi_late_entry *place = NULL;
  FOR_EACH_ENTRY (entry)
  if (!place && ccfi_digests_equal_p (entry->digest, digest))
    place = entry;
  bool known = place != NULL;
  if (known)
    digest = place->digest;
  else
    place = free_entry ();

  if (place)
    {
      write_entry (place, digest,
		   known && place->state == CLAIMED ? CLAIMED : state);
      *module = digest->module;
    }
  if (known || !place)
    ccfi_buffer_release (&buffer);

  FOR_EACH_ENTRY (entry)
  if (entry != place && entry->start < module->end
      && module->start < entry->end)
    write_entry (entry, entry->digest, CLOSED);
}

/* Find the module at ADDRESS, without taking the loader's word for it.  */
CCFI_COLD __attribute__ ((noinline)) static bool
investigate (uintptr_t address, struct ccfi_module *module, bool may_change)
{
  struct sighting seen = ask_loader (address);
  const struct ccfi_late_entry *entry
      = current_entry (address, &seen, may_change);
  if (!entry && read_module (&seen, 0, module) && address >= module->start
      && address < module->end)
    {
      if (may_change)
	enter (module, OPEN);
      return true;
    }
  if (!entry)
    entry = current_entry (address, NULL, may_change);
  if (entry)
    *module = entry->digest->module;
  return entry != NULL;
}

/* A sandbox may have been set up since dlopen.  */
static bool
may_seal_p (void)
{
  return ccfi_syscall (SYS_mprotect, (long)ccfi_state.late_modules,
		       CCFI_PAGE_SIZE, PROT_READ)
	 == 0;
}

static bool
investigate_for_check (uintptr_t address, struct ccfi_module *module)
{
  bool begun = ccfi_state.late_modules && ccfi_turn_ask ();
  bool found = investigate (address, module, begun && may_seal_p ());
  if (begun)
    ccfi_turn_end ();
  return found;
}

/* Whether no entry, open or closed, has ADDRESS's page.  Each call of
   generated code asks.  Until the list is full, only a new end changes the
   answer.  */
static bool
beyond_all_entries_p (uintptr_t address)
{
  const size_t quicker_to_search = 32;
  static size_t counted;
  const struct ccfi_late_entry *list = ccfi_state.late_modules;
  if (!list || !list[quicker_to_search].digest || !ccfi_checking_p ()
      || address >> CCFI_ADDRESS_BITS)
    return false;

  size_t before = __atomic_load_n (&counted, __ATOMIC_RELAXED) % CAPACITY;
  size_t count = before && list[before - 1].digest ? before : 0;
  while (__atomic_load_n (&list[count].digest, __ATOMIC_ACQUIRE))
    count++;
  if (count == CAPACITY)
    return false;
  if (count != before)
    __atomic_store_n (&counted, count, __ATOMIC_RELAXED);

  struct ccfi_block fact
      = ccfi_fact (CCFI_CLAIM_NO_LATE_MODULE, address / CCFI_PAGE_SIZE,
		   (uintptr_t)&list[count]);
  if (ccfi_recent_p (fact))
    return true;
  for (size_t i = 0; i < count; i++)
    if (address >= list[i].start && address < list[i].end)
      return false;
  ccfi_note_recent (fact);
  return true;
}

bool
ccfi_late_find (uintptr_t address, struct ccfi_module *module)
{
  struct sighting seen = ask_loader (address);
  if (!seen.start && beyond_all_entries_p (address))
    return false;
  bool doubtful = seen.start;
  FOR_EACH_ENTRY (entry)
  if (address >= entry->start && address < entry->end
      && entry->state != CLOSED)
    {
      if (agrees_p (entry, &seen))
	{
	  *module = entry->digest->module;
	  return true;
	}
      doubtful = true;
    }
  return doubtful && investigate_for_check (address, module);
}

bool
ccfi_late_replaced_p (const struct ccfi_module *module)
{
  struct ccfi_module successor;
  if (!module->digest || ccfi_digest_current_p (module->digest))
    return false;
  investigate_for_check (module->start, &successor);
  return true;
}

/* Those who read ENTRY's module in place.  */
static struct ccfi_readers *
readers_at (const struct ccfi_late_entry *entry)
{
  return &ccfi_state.late_readers[entry - ccfi_state.late_modules];
}

static struct ccfi_readers *
readers_of (const struct ccfi_module *module)
{
  const struct ccfi_late_entry *entry = entry_of (module);
  return entry ? readers_at (entry) : NULL;
}

static bool
still_loaded_p (const void *data)
{
  const struct ccfi_module *module = data;
  return ask_loader (module->start).start == module->start
	 && ccfi_digest_current_p (module->digest);
}

bool
ccfi_late_in_place (const struct ccfi_module *module, ccfi_module_test *test,
		    void *data)
{
  struct ccfi_readers *those = module->digest ? readers_of (module) : NULL;
  if (!those)
    return test (module, data);
  if (!ccfi_readers_join (those, still_loaded_p, module))
    return false;
  bool holds = test (module, data);
  ccfi_readers_leave (those);
  return holds;
}

void
ccfi_late_ending (uintptr_t block)
{
  FOR_EACH_ENTRY (entry)
  if (block >= entry->start && block < entry->end)
    ccfi_readers_dismiss (readers_at (entry));
}

/* A walk along the loader's list, while other threads may change it.  */
struct cursor
{
  const struct link_map *next;
  const char *path;
  struct sighting seen;
};

static struct cursor
first_late_module (void)
{
  /* A libc that a static program has loaded sees no list at all.  */
  const struct link_map *last = ccfi_state.last_permanent;
  return (struct cursor){ .next = last ? last->l_next : NULL };
}

/* Go to the next module.  A link is followed only if the loader still knew its
   owner after we had read it; one that is still loading ends the walk.  */
static bool
advance (struct cursor *cursor)
{
  const struct link_map *map = cursor->next;
  if (!map)
    return false;
  cursor->next = __atomic_load_n (&map->l_next, __ATOMIC_ACQUIRE);
  cursor->path = __atomic_load_n (&map->l_name, __ATOMIC_ACQUIRE);
  cursor->seen = ask_loader ((uintptr_t)map->l_ld);
  return cursor->seen.map == map;
}

bool
ccfi_late_any (ccfi_module_test *test, void *data)
{
  FOR_EACH_ENTRY (entry)
  if (entry->state != CLOSED)
    {
      struct sighting seen = ask_loader (entry->start);
      if (agrees_p (entry, &seen) && test (&entry->digest->module, data))
	return true;
    }

  struct ccfi_module module;
  for (struct cursor cursor = first_late_module (); advance (&cursor);)
    if (!open_entry (&cursor.seen)
	&& !ccfi_permanent_module (cursor.seen.start)
	&& investigate_for_check (cursor.seen.start, &module)
	&& test (&module, data))
      return true;
  return false;
}

CCFI_COLD bool
ccfi_late_starting (uintptr_t block, struct ccfi_module *module)
{
  struct sighting seen = ask_loader (block);
  if (!read_module (&seen, block, module))
    return false;
  ccfi_turn_take ();
  enter (module, CLAIMED);
  ccfi_turn_end ();
  struct ccfi_readers *those = readers_of (module);
  if (those)
    ccfi_readers_admit (those);
  return true;
}

static bool
in_other_late_module_p (uintptr_t address, void *data)
{
  const struct ccfi_module *module = data;
  return address && (address < module->start || address >= module->end)
	 && !ccfi_permanent_module (address);
}

/* Enter what the loader has SEEN, which cannot be closed meanwhile.  Return
   whether it is hardened, and was not known to be opened so.  */
static bool
enter_opened (const struct sighting *seen)
{
  struct ccfi_module module;
  bool fresh = !open_entry (seen);
  const struct ccfi_late_entry *known
      = current_entry (seen->start, seen, true);
  if (known)
    module = known->digest->module;
  else if (!investigate (seen->start, &module, true))
    return false;
  if (fresh)
    ccfi_refuse_other_copy (&module);

  /* It may be back in its old place while what it refers to is not.  */
  if (known && ccfi_late_unclaimed_p (&module)
      && ccfi_relocated_any (&module, in_other_late_module_p, &module)
      && read_module (seen, 0, &module))
    enter (&module, OPEN);

  const struct ccfi_late_entry *entry = open_entry (seen);
  if (!entry || entry->opened_by_hardened_code)
    return false;
  unseal (entry)->opened_by_hardened_code = true;
  reseal (entry);
  return module.role == CCFI_MODULE_HARDENED;
}

/* Whether the module at LIBRARY was loaded for the one at USER or for one
   between them.  Move USER to that one, since the loader goes in order.  */
static bool
find_user (struct cursor *user, const struct cursor *library)
{
  while (user->seen.map != library->seen.map)
    {
      const struct ccfi_late_entry *entry = open_entry (&user->seen);
      if (entry && ccfi_needs_file_p (&entry->digest->module, library->path))
	return true;
      if (!advance (user))
	break;
    }
  return false;
}

CCFI_COLD bool
ccfi_late_opened (const void *handle)
{
  struct cursor cursor = first_late_module ();
  while (advance (&cursor) && cursor.seen.map != handle)
    ;
  if (cursor.seen.map != handle)
    return false;

  /* HANDLE holds only its own module and the dependencies that follow it.  The
     wait also lets a check finish that is reading one of them, before the
     caller can close it.  */
  struct cursor user = cursor;
  bool news = false;
  ccfi_turn_take ();
  do
    news |= enter_opened (&cursor.seen);
  while (advance (&cursor) && find_user (&user, &cursor));
  ccfi_turn_end ();
  return news;
}

bool
ccfi_late_opened_unseen_p (const struct ccfi_module *module)
{
  const struct ccfi_late_entry *entry = entry_of (module);
  return entry ? !entry->opened_by_hardened_code : !module->permanent;
}

static const struct ccfi_late_entry *
unclaimed_entry (const struct ccfi_module *module)
{
  const struct ccfi_late_entry *entry = entry_of (module);
  return entry && entry->state == OPEN ? entry : NULL;
}

bool
ccfi_late_unclaimed_p (const struct ccfi_module *module)
{
  return unclaimed_entry (module) != NULL;
}

bool
ccfi_late_claim (const struct ccfi_module *module)
{
  if (!ccfi_turn_ask ())
    return false;
  const struct ccfi_late_entry *entry = unclaimed_entry (module);
  if (entry)
    write_entry (entry, entry->digest, CLAIMED);
  ccfi_turn_end ();
  return entry != NULL;
}
