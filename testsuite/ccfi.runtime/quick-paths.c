/* The quick paths, in assembly, against the C that they stand in for.  Each
   seeded operation runs both ways from one state.  The link wraps the C
   routines, so a quick path that gives up is seen, and does nothing.  */
#include "case.h"
#include "libccfi/loose/callable.h"
#include "libccfi/slots/copies.h"
#include "libccfi/slots/slots.h"
#include "libccfi/tags/facts.h"
#include "libccfi/wrappers/lifetimes.h"

enum
{
  STEPS = 200000,
  /* Few, so that operations meet, and on both sides of a page's end.  */
  WORDS = 48
};

static _Alignas (CCFI_PAGE_SIZE) char pages[4 * CCFI_PAGE_SIZE];
#define ARENA ((uintptr_t)pages + CCFI_PAGE_SIZE - WORDS / 2 * CCFI_GRANULE)
#define UNTAGGED ((uintptr_t)pages + (size_t)3 * CCFI_PAGE_SIZE)

static bool gave_up;

#define WRAP(name)                 \
  __typeof__ (name) __real_##name; \
  void __wrap_##name (void)        \
  {                                \
    gave_up = true;                \
  }
WRAP (ccfi_store_slowly)
WRAP (ccfi_load_slowly)
WRAP (ccfi_unseal_slowly)
WRAP (ccfi_copy_slowly)
WRAP (ccfi_drop_slowly)

/* The C of a store asks this one too, and needs its answer.  */
uintptr_t
__wrap_ccfi_callable_slowly (uintptr_t caller, uintptr_t value, uint32_t type)
{
  (void)caller;
  gave_up = true;
  return ccfi_callable_p (value, type) ? value : 0;
}

typedef void light_routine (void);
light_routine __ccfi_store, __ccfi_load_function, __ccfi_load_vptr,
    __ccfi_load_ops, __ccfi_callable, __ccfi_seal, __ccfi_unseal, __ccfi_copy,
    __ccfi_drop;

/* Call ROUTINE by the light convention, and check that it keeps to that.  */
OPAQUE static uintptr_t
call_light (light_routine *routine, uintptr_t first, uintptr_t second,
	    uintptr_t third)
{
  uintptr_t kept[] = { first, 1, 2, 3 };
  gave_up = false;
  __asm__ volatile ("mov %[third], %%r8; xor %%r9d, %%r9d; call *%[routine]"
		    : "+a"(second), "+D"(kept[0]), "+S"(kept[1]),
		      "+d"(kept[2]), "+c"(kept[3])
		    : [third] "r"(third), [routine] "r"(routine)
		    : "r8", "r9", "r10", "r11", "memory");
  CHECK (kept[0] == first && kept[1] == 1 && kept[2] == 2 && kept[3] == 3);
  return second;
}

/* With room for a slot that starts in the last word.  */
struct state
{
  uint64_t words[WORDS + 1];
  uint64_t tags[WORDS + 1];
  uint64_t predecessors[WORDS + 1];
};

static uint64_t *
tag_of_word (size_t index)
{
  return ccfi_table_place (ARENA + index * CCFI_GRANULE);
}

static struct state
saved_state (void)
{
  struct state state;
  memcpy (state.words, (void *)ARENA, sizeof state.words);
  for (size_t i = 0; i <= WORDS; i++)
    {
      state.tags[i] = *tag_of_word (i);
      state.predecessors[i] = *ccfi_predecessor_of (tag_of_word (i), 0);
    }
  return state;
}

static void
restore (const struct state *state)
{
  memcpy ((void *)ARENA, state->words, sizeof state->words);
  for (size_t i = 0; i <= WORDS; i++)
    *tag_of_word (i) = state->tags[i];
}

static bool
state_is_p (const struct state *expected)
{
  struct state state = saved_state ();
  return memcmp (&state, expected, sizeof state) == 0;
}

static size_t
below (size_t limit)
{
  return (size_t)random () % limit;
}

static uintptr_t
any_slot (void)
{
  return ARENA + below (WORDS) * CCFI_GRANULE + (below (8) ? 0 : below (8));
}

static uintptr_t
any_value (void)
{
  const uintptr_t values[] = { 0,
			       1,
			       CCFI_LOWEST_MAPPING,
			       (uintptr_t)below,
			       (uintptr_t)below + 1,
			       (uintptr_t)any_slot,
			       (uintptr_t)restore,
			       (uintptr_t)any_slot | CCFI_PLANE (1),
			       UINTPTR_MAX };
  return values[below (ARRAY_LENGTH (values))];
}

static uint32_t
any_access (void)
{
  const uint32_t types[] = { CCFI_ANY_TYPE, 1, CCFI_TYPE_MASK };
  enum ccfi_slot_class slot_class = below (CCFI_CLASS_LOOSE + 1);
  return (below (3)
	      ? ccfi_access (CCFI_DOMAIN_FUNCTION, slot_class,
			     types[below (ARRAY_LENGTH (types))])
	      : ccfi_access (below (2) ? CCFI_DOMAIN_VTABLE : CCFI_DOMAIN_OPS,
			     slot_class, 0))
	 | (below (4) ? 0 : CCFI_ACCESS_BARE);
}

/* Each of these returns whether the quick path has had something to do.  */

static bool
store_with (uintptr_t value, uint32_t access)
{
  uintptr_t slot = any_slot ();
  struct state before = saved_state ();
  call_light (__ccfi_store, slot, value, access);
  if (gave_up)
    {
      CHECK (state_is_p (&before));
      return false;
    }
  ccfi_write_word (slot, value);
  struct state quick = saved_state ();
  restore (&before);
  __real_ccfi_store_slowly (0, slot, value, access);
  ccfi_write_word (slot, value);
  CHECK (state_is_p (&quick));
  return true;
}

static bool
store (void)
{
  return store_with (any_value (), any_access () | CCFI_ACCESS_VERIFIED);
}

static bool
store_unverified (void)
{
  uintptr_t value = any_value ();
  return store_with (value, any_access ()) && value;
}

static bool
load (void)
{
  uintptr_t slot = any_slot (), value = ccfi_read_word (slot);
  uint32_t access = any_access ();
  bool function = ccfi_domain_of (access) == CCFI_DOMAIN_FUNCTION;
  bool ops = ccfi_domain_of (access) == CCFI_DOMAIN_OPS;
  uintptr_t result = call_light (function ? __ccfi_load_function
				 : ops	  ? __ccfi_load_ops
					  : __ccfi_load_vptr,
				 slot, value, access);
  if ((function || ops) && value < CCFI_LOWEST_MAPPING)
    {
      CHECK (!gave_up && result == value);
      return false;
    }
  bool valid = ccfi_tag_matches_p (ccfi_table_get (slot), slot,
				   ccfi_pointer_of (value, 0),
				   access & CCFI_ACCESS_KIND_MASK);
  CHECK (gave_up == !valid);
  CHECK (gave_up || result == value);
  return !gave_up;
}

static bool
check_loosely (void)
{
  uintptr_t value = any_value ();
  uint32_t type = below (3);
  uintptr_t result = call_light (__ccfi_callable, 0, value, type);
  bool callable = ccfi_callable_p (value, type);
  CHECK (gave_up || (callable && result == value));
  return !gave_up && !ccfi_sentinel_p (value);
}

static bool
seal (void)
{
  uintptr_t site = below (2), value = any_value ();
  uintptr_t other_site = below (2), other = below (2) ? value : any_value ();
  uint64_t tag = call_light (__ccfi_seal, site, value, 0);
  CHECK (tag == ccfi_mac (ccfi_fact (CCFI_CLAIM_SEALED, site, value)));
  uintptr_t result = call_light (__ccfi_unseal, other_site, other, tag);
  CHECK (gave_up == (other_site != site || other != value));
  CHECK (gave_up || result == value);
  return !gave_up;
}

static size_t
any_size (uintptr_t start)
{
  size_t room = ARENA + sizeof (uint64_t) * (WORDS + 1) - start;
  size_t size = below (room < 64 || below (4) == 0 ? room : 64);
  return below (4) ? size & -CCFI_GRANULE : size;
}

/* Its quick path only finds that there is no tag to carry.  */
static bool
copy (void)
{
  uintptr_t to = any_slot (), from = below (8) ? any_slot () : UNTAGGED;
  size_t size = any_size (from > to && from != UNTAGGED ? from : to);
  struct state before = saved_state ();
  call_light (__ccfi_copy, to, from, size);
  CHECK (state_is_p (&before));
  bool quick = !gave_up;
  __real_ccfi_copy_slowly (0, (void *)to, (void *)from, size);
  CHECK (!quick || state_is_p (&before));
  memmove ((void *)to, (void *)from, size);
  return quick;
}

static bool
drop (void)
{
  uintptr_t start = any_slot ();
  size_t size = any_size (start);
  struct state before = saved_state ();
  call_light (__ccfi_drop, start, size, 0);
  struct state quick = saved_state ();
  if (gave_up)
    {
      CHECK (state_is_p (&before));
      return false;
    }
  restore (&before);
  __real_ccfi_drop_slowly (0, (void *)start, size);
  CHECK (state_is_p (&quick));
  return true;
}

static bool
disturb (void)
{
  size_t way = below (4);
  if (way == 0)
    ccfi_write_word (any_slot (), any_value ());
  else if (way == 1)
    ccfi_sign_loose (any_slot (), below (2) ? CCFI_LOOSE_STICKY : 0);
  else if (way == 2)
    *tag_of_word (below (WORDS)) = *tag_of_word (below (WORDS));
  else
    *tag_of_word (below (WORDS)) ^= (uint64_t)1 << (63 - below (40));
  return true;
}

/* Exchange a page's entry in the front for another page's, or back.  */
static bool
change_front (void)
{
  size_t index = any_slot () / CCFI_PAGE_SIZE % (1 << CCFI_FRONT_BITS);
  struct ccfi_front_entry *entry = &ccfi_tables ()->front[index];
  if (entry->owner)
    entry->owner ^= (uintptr_t)CCFI_PAGE_SIZE << CCFI_FRONT_BITS;
  return entry->owner;
}

int
main (int argc, char **argv)
{
  static bool (*const operations[]) (void)
      = { store, store, store,	       store,	store_unverified,
	  load,	 load,	load,	       load,	seal,
	  copy,	 drop,	check_loosely, disturb, change_front };
  size_t taken[ARRAY_LENGTH (operations)] = { 0 };
  ccfi_allow ((uintptr_t)below);
  ccfi_allow ((uintptr_t)any_slot);
  srandom (argc > 1 ? strtoul (argv[1], NULL, 0) : 1);
  for (int step = 0; step < STEPS; step++)
    {
      size_t which = below (ARRAY_LENGTH (operations));
      taken[which] += operations[which]();
    }
  for (size_t i = 0; i < ARRAY_LENGTH (operations); i++)
    CHECK (taken[i] > 100);
}
