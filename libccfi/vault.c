/* Making the key and putting it in the vault.
   SPDX-License-Identifier: MIT  */

#include "vault.h"

#include "output.h"
#include "system.h"

#include <cpuid.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wmmintrin.h>

enum
{
  KEY_WORDS = 3
};

extern char ccfi_vault[] CCFI_INTERNAL;
extern const char ccfi_vault_template[] CCFI_INTERNAL;
extern const uint16_t ccfi_vault_key_offsets[CCFI_VAULT_ROUTINES]
					    [KEY_WORDS] CCFI_INTERNAL;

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

static long
map_vault (int protection, int flags, long fd)
{
  return ccfi_syscall6 (SYS_mmap, (long)ccfi_vault, CCFI_PAGE_SIZE, protection,
			flags | MAP_FIXED, fd, 0);
}

/* Under PR_SET_MDWE no page may become executable, but a file may be mapped
   so.  Swap the writable vault for a sealed copy.  */
static bool
remap_vault_from_memfd (void)
{
  long fd = ccfi_syscall (SYS_memfd_create, (long)"ccfi-vault",
			  MFD_CLOEXEC | MFD_ALLOW_SEALING, 0);
  if (fd < 0)
    return false;
  bool done = ccfi_syscall (SYS_write, fd, (long)ccfi_vault, CCFI_PAGE_SIZE)
		  == CCFI_PAGE_SIZE
	      && ccfi_syscall (SYS_fcntl, fd, F_ADD_SEALS,
			       F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK
				   | F_SEAL_SEAL)
		     == 0
	      && map_vault (PROT_EXEC, MAP_PRIVATE, fd) >= 0;
  ccfi_syscall (SYS_close, fd, 0, 0);
  return done;
}

__attribute__ ((noinline, zero_call_used_regs ("all"))) void
ccfi_vault_install (const uint8_t seed[16], const struct ccfi_key *key)
{
  expand_round_keys (seed);
  if (map_vault (PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1) < 0)
    ccfi_refuse_to_start ("mmap has no page for the key");
  memset (ccfi_vault, 0xcc, CCFI_PAGE_SIZE);
  memcpy (ccfi_vault, ccfi_vault_template,
	  (size_t)CCFI_VAULT_ROUTINES * CCFI_VAULT_STRIDE);

  /* One word at a time and with no call between, so that none is spilled.
     AES's own first round key is folded into k1.  */
  for (int routine = 0; routine < CCFI_VAULT_ROUTINES; routine++)
    for (int i = 0; i < KEY_WORDS; i++)
      ccfi_write_word (
	  (uintptr_t)ccfi_vault + ccfi_vault_key_offsets[routine][i],
	  i < 2 ? ccfi_read_word ((uintptr_t)&key->k1[i])
		      ^ ccfi_read_word ((uintptr_t)seed + i * sizeof key->k2)
		: ccfi_read_word ((uintptr_t)&key->k2));

  if (ccfi_syscall (SYS_mprotect, (long)ccfi_vault, CCFI_PAGE_SIZE, PROT_EXEC)
	  < 0
      && !remap_vault_from_memfd ())
    ccfi_refuse_to_start ("neither mprotect nor memfd_create may make the "
			  "key's page executable");
  ccfi_syscall (SYS_madvise, (long)ccfi_vault, CCFI_PAGE_SIZE, MADV_DONTDUMP);
  /* Kernels before 6.10 lack this call, which only adds to the defence.  */
  ccfi_syscall (SYS_mseal, (long)ccfi_vault, CCFI_PAGE_SIZE, 0);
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

bool
ccfi_vault_hidden_p (void)
{
  /* The kernel reads a path with our own rights, and tells of a fault.  */
  return ccfi_syscall (SYS_access, (long)ccfi_vault, F_OK, 0) == -EFAULT;
}
