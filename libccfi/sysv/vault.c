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
#include <wmmintrin.h>

/* An immediate in the vault, to which a word of the key is added.  */
struct key_place
{
  uint16_t offset;
  uint16_t word;
};

extern char ccfi_vault[] CCFI_INTERNAL;
extern const char ccfi_vault_template[] CCFI_INTERNAL;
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

__attribute__ ((noinline, zero_call_used_regs ("all"))) void
ccfi_vault_install (const uint8_t seed[16], const struct ccfi_key *key)
{
  expand_round_keys (seed);
  if (ccfi_syscall6 (SYS_mmap, (long)ccfi_vault, CCFI_PAGE_SIZE,
		     PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0)
      < 0)
    ccfi_refuse_to_start ("mmap has no page for the key");
  memset (ccfi_vault, 0xcc, CCFI_PAGE_SIZE);
  memcpy (ccfi_vault, ccfi_vault_template, CCFI_VAULT_SIZE);

  /* One word at a time and with no call between, so that none is spilled.
     AES's own first round key is folded into k1, and its last into k2.  */
  const uint8_t *const round_key_words[]
      = { seed, seed + sizeof key->k2,
	  ccfi_state.round_keys[CCFI_AES_ROUNDS - 1] };
  for (const struct key_place *place = ccfi_vault_key_places;
       place < ccfi_vault_key_places_end; place++)
    {
      uintptr_t immediate = (uintptr_t)ccfi_vault + place->offset;
      ccfi_write_word (
	  immediate,
	  ccfi_read_word (immediate)
	      ^ ccfi_read_word ((uintptr_t)round_key_words[place->word])
	      ^ ccfi_read_word ((uintptr_t)key
				+ place->word * sizeof key->k2));
    }

  ccfi_make_execute_only (ccfi_vault);
  ccfi_lock_key_page (ccfi_vault);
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
  char below[2048];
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
