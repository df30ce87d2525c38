/* Making the key and putting it in the vault.
   SPDX-License-Identifier: MIT  */

#include "libccfi/sysv/vault.h"

#include "libccfi/support/execute-only.h"
#include "libccfi/support/output.h"
#include "libccfi/support/system.h"

#include <cpuid.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/rseq.h>
#include <wmmintrin.h>

enum
{
  INT3 = 0xcc,
  JMP = 0xe9
};

/* An immediate in the vault, to which a word of the key is added.  */
struct key_place
{
  uint16_t offset;
  uint16_t word;
};

/* A quick path at OFFSET in the vault, and its slow one.  */
struct detour
{
  uint32_t offset;
  int32_t target; /* Relative to this field.  */
};

struct __attribute__ ((packed)) jump
{
  uint8_t opcode;
  int32_t distance;
};

extern const struct detour ccfi_vault_detours[] CCFI_INTERNAL;
extern const struct detour ccfi_vault_detours_end[] CCFI_INTERNAL;
extern char ccfi_vault_doors[] CCFI_INTERNAL;
extern const char ccfi_vault_template[] CCFI_INTERNAL;
extern const char ccfi_vault_sampler[] CCFI_INTERNAL;
extern const struct key_place ccfi_vault_key_places[] CCFI_INTERNAL;
extern const struct key_place ccfi_vault_key_places_end[] CCFI_INTERNAL;

_Static_assert (offsetof (struct ccfi_state, round_keys) == 0,
		"the vault finds the round keys at ccfi_state");
_Static_assert (sizeof (struct ccfi_state) == CCFI_PAGE_SIZE,
		"sealing the state must not touch its neighbours");

/* FIPS-197, section 5.2.  */
__attribute__ ((target ("aes"))) static void
expand_round_keys (const uint8_t seed[16])
{
  __m128i key = _mm_loadu_si128 ((const __m128i *)seed);
  int constant = 1;
  for (int round = 0; round < CCFI_AES_ROUNDS; round++)
    {
      __m128i word
	  = _mm_shuffle_epi32 (_mm_aeskeygenassist_si128 (key, 0), 0xff);
      key ^= _mm_slli_si128 (key, 4);
      key ^= _mm_slli_si128 (key, 8);
      key ^= word ^ _mm_set1_epi32 (constant);
      _mm_storeu_si128 ((__m128i *)ccfi_state.round_keys[round], key);
      constant = constant << 1 ^ (constant & 0x80 ? 0x11b : 0);
    }
}

/* Return a page with CONTENTS, at PLACE unless that is null.  Until PLACE is
   executable again, nothing may be called that the program can define, and
   harden: not even memcpy.  */
static char *
new_page (char *place, const char *contents)
{
  long page = ccfi_syscall6 (
      SYS_mmap, (long)place, CCFI_PAGE_SIZE, PROT_READ | PROT_WRITE,
      MAP_PRIVATE | MAP_ANONYMOUS | (place ? MAP_FIXED : 0), -1, 0);
  if (page < 0)
    ccfi_refuse_to_start ("mmap has no page for the key");
  ccfi_copy_page ((char *)page, contents);
  return (char *)page;
}

static const char endbr64[] = { '\xf3', '\x0f', '\x1e', '\xfa' };

static int32_t
rseq_cs_offset (void)
{
  return (int32_t)(__rseq_offset + offsetof (struct rseq, rseq_cs));
}

void
ccfi_leave_restartable_sequence (void)
{
  if (__rseq_size)
    *(volatile __seg_fs uint64_t *)(intptr_t)rseq_cs_offset () = 0;
}

/* A word in writable memory tells the kernel which code is a restartable
   sequence.  Were that the vault, an interruption would carry the key to other
   code, and no trampoline would know.  So each routine clears the word.  */
static void
add_rseq_stores (char *code)
{
  const struct __attribute__ ((packed))
  {
    uint8_t movq_to_fs[5];
    int32_t offset, zero;
  } store = { { 0x64, 0x48, 0xc7, 0x04, 0x25 }, rseq_cs_offset (), 0 };
  _Static_assert (sizeof store == CCFI_VAULT_RSEQ_STORE_SIZE, "it must fit");
  for (size_t at = 0; __rseq_size && at < CCFI_VAULT_SIZE;
       at += CCFI_VAULT_UNIT)
    if (ccfi_routine_start (at) == at)
      memcpy (code + at + sizeof endbr64, &store, sizeof store);
}

/* Threads that counted down in one byte would fight over its cache line.  The
   template has such a byte for where we cannot count on fs.  */
uint8_t ccfi_shared_countdown;
static CCFI_THREAD_LOCAL uint8_t countdown;

static void
count_by_thread (char *code)
{
  const struct __attribute__ ((packed))
  {
    uint8_t subb_from_fs[4];
    int32_t offset;
    uint8_t step;
  } sampler
      = { { 0x64, 0x80, 0x2c, 0x25 },
	  (int32_t)((char *)&countdown - (char *)__builtin_thread_pointer ()),
	  (UINT8_MAX + 1) / CCFI_CACHE_SAMPLING };
  _Static_assert (sizeof sampler == CCFI_VAULT_SAMPLER_SIZE, "it must fit");
  if (__rseq_size)
    memcpy (code + (ccfi_vault_sampler - ccfi_vault_template), &sampler,
	    sizeof sampler);
}

static struct jump
jump_between (uintptr_t from, uintptr_t to)
{
  return (struct jump){ JMP, (int32_t)(to - from - sizeof (struct jump)) };
}

/* Memcheck would report a quick path's test of a word that the program only
   copies.  The slow paths can tell it better.  */
static void
add_detours (char *code)
{
  for (const struct detour *detour = ccfi_vault_detours;
       detour < ccfi_vault_detours_end; detour++)
    {
      struct jump jump
	  = jump_between ((uintptr_t)ccfi_vault + detour->offset,
			  (uintptr_t)&detour->target + detour->target);
      memcpy (code + detour->offset, &jump, sizeof jump);
    }
}

/* Replace a static program's placeholder by jumps to the vault.  */
static void
open_doors (void)
{
  struct jump jump = jump_between (
      (uintptr_t)ccfi_vault_doors + sizeof endbr64, (uintptr_t)ccfi_vault);
  char code[CCFI_PAGE_SIZE];
  memset (code, INT3, sizeof code);
  for (size_t at = 0; at < CCFI_VAULT_SIZE; at += CCFI_VAULT_UNIT)
    if (ccfi_routine_start (at) == at)
      memcpy (mempcpy (code + at, endbr64, sizeof endbr64), &jump,
	      sizeof jump);
  ccfi_make_executable (new_page (ccfi_vault_doors, code));
}

void
ccfi_vault_open_placeholder (void)
{
  ccfi_make_executable (ccfi_vault);
}

__attribute__ ((noinline, zero_call_used_regs ("all"))) static void
add_key (char *page, const struct ccfi_key *key)
{
  /* One word at a time and with no call between, so that none is spilled.  */
  for (const struct key_place *place = ccfi_vault_key_places;
       place < ccfi_vault_key_places_end; place++)
    {
      uintptr_t immediate = (uintptr_t)page + place->offset;
      ccfi_write_word (
	  immediate,
	  ccfi_read_word (immediate)
	      ^ ccfi_read_word ((uintptr_t)&key->words[place->word]));
    }
}

static bool
has_doors_p (void)
{
  /* The compiler takes two names for two places.  */
  const char *volatile doors = ccfi_vault_doors;
  return doors != ccfi_vault;
}

/* perf hears of each page that becomes executable, but not of mremap.  So it
   takes PAGE for the part of our file that it replaces, and finds names and
   unwind entries for it.  */
static void
move_in (char *page)
{
  if (has_doors_p ())
    ccfi_make_executable (ccfi_vault);
  if (!ccfi_move_page (page, ccfi_vault))
    ccfi_refuse_to_start ("mremap cannot move the key's page");
}

__attribute__ ((noinline, zero_call_used_regs ("all"))) void
ccfi_vault_install (const uint8_t seed[16], const struct ccfi_key *key)
{
  char code[CCFI_PAGE_SIZE];
  memset (code, INT3, sizeof code);
  memcpy (code, ccfi_vault_template, CCFI_VAULT_SIZE);
  add_rseq_stores (code);
  count_by_thread (code);
  if (ccfi_state.under_valgrind)
    add_detours (code);
  expand_round_keys (seed);

  /* A filter may kill on mremap.  */
  char *page
      = new_page (ccfi_state.started_unfiltered ? NULL : ccfi_vault, code);
  add_key (page, key);
  ccfi_make_execute_only (page);
  if (page != ccfi_vault)
    move_in (page);
  ccfi_lock_key_page (ccfi_vault);
  if (has_doors_p ())
    open_doors ();
}

static bool
processor_suitable_p (void)
{
  unsigned eax, ebx, ecx, edx;
  __cpuid (1, eax, ebx, ecx, edx);
  return (ecx & bit_AES) && (ecx & bit_SSE4_1);
}

/* Wipe what an unoptimised build has left in frames that are now dead.  */
__attribute__ ((noinline)) static void
scrub_stack (void)
{
  char below[2 * CCFI_PAGE_SIZE + 2048];
  explicit_bzero (below, sizeof below);
}

void
ccfi_vault_open (void)
{
  if (!processor_suitable_p ())
    ccfi_refuse_to_start ("this processor has no AES-NI");

  struct
  {
    uint8_t seed[16];
    struct ccfi_key key;
  } random;
  long got;
  do
    got = ccfi_syscall (SYS_getrandom, (long)&random, sizeof random, 0);
  while (got == -EINTR);
  if (got != sizeof random)
    ccfi_refuse_to_start ("getrandom gives no entropy for the key");

  ccfi_vault_install (random.seed, &random.key);
  explicit_bzero (&random, sizeof random);
  scrub_stack ();
}
