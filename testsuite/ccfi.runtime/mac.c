/* The vault, with keys that the test knows, against the FIPS-197 vector and
   against OpenSSL.  This links libccfi's objects without its start-up.  */
#include "case.h"
#include "libccfi/sysv/vault.h"
#include <openssl/evp.h>
#include <sys/random.h>
#include <sys/wait.h>

struct ccfi_state ccfi_state;

/* Where the vault's quick paths go on, which would draw start-up in.  */
__asm__ (
    ".irp name, own_tables, return, callable_missed, load_missed,"
    "address_limit, last_return_failed, store_mac, store_missed, store_tag,"
    "store_unverified, refusal_stubs, return_failed, seal_mac, unseal_missed\n"
    ".globl ccfi_\\name; ccfi_\\name: ud2\n.endr\n"
    ".globl ccfi_cache_tag; ccfi_cache_tag: ret");

/* The vault leaves out AES's first and last round keys, and adds its input. */
static uint64_t
reference_mac (const uint8_t seed[16], const struct ccfi_key *key,
	       struct ccfi_block block)
{
  uint64_t in[2], out[4], last_key;
  memcpy (in, seed, sizeof in);
  memcpy (&last_key, ccfi_state.round_keys[CCFI_AES_ROUNDS - 1], 8);
  in[0] ^= block.low ^ key->words[0];
  in[1] ^= block.high ^ key->words[1];
  int length;
  EVP_CIPHER_CTX *aes = EVP_CIPHER_CTX_new ();
  CHECK (EVP_EncryptInit (aes, EVP_aes_128_ecb (), seed, NULL));
  CHECK (EVP_EncryptUpdate (aes, (uint8_t *)out, &length, (uint8_t *)in,
			    sizeof in)
	 && length == sizeof in);
  EVP_CIPHER_CTX_free (aes);
  return out[0] ^ last_key ^ block.low ^ key->words[0];
}

/* Appendix C.1, where the vault's key stands in for the first round key.  */
static void
check_fips_vector (void)
{
  static const uint8_t seed[16]
      = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
  struct ccfi_key key;
  memcpy (&key, seed, sizeof key);
  ccfi_vault_install (seed, &key);
  struct ccfi_block plain = { __builtin_bswap64 (0x0011223344556677),
			      __builtin_bswap64 (0x8899aabbccddeeff) };
  const uint64_t start_of_round_1 = 0x0010203040506070;
  const uint64_t last_key = 0x13111d7fe3944a17, output = 0x69c4e0d86a7b0430;
  CHECK (ccfi_mac (plain)
	 == __builtin_bswap64 (output ^ last_key ^ start_of_round_1));
}

/* Sign ADDRESS by the instructions in CALL, as a function would.  The tag must
   cover the block that goes with rbp and rsp, and nothing else may be left. */
#define CHECK_SIGNING(seed, key, address, call, block)                        \
  do                                                                          \
    {                                                                         \
      uint64_t tag, rbp, rsp, scratch, vector_scratch;                        \
      __asm__ volatile (call                                                  \
			"; movq %%xmm14, %0\n"                                \
			"mov %%rbp, %1; lea -8(%%rsp), %2; mov %%r11, %3\n"   \
			"movhlps %%xmm13, %%xmm14; por %%xmm13, %%xmm14\n"    \
			"movq %%xmm14, %4"                                    \
			: "=&r"(tag), "=&r"(rbp), "=&r"(rsp), "=&r"(scratch), \
			  "=&r"(vector_scratch)                               \
			: "r"(address)                                        \
			: "r10", "r11", "xmm11", "xmm13", "xmm14", "xmm15");  \
      CHECK (scratch == 0 && vector_scratch == 0);                            \
      CHECK (tag == reference_mac (seed, key, block (address, rbp, rsp)));    \
    }                                                                         \
  while (0)

static struct ccfi_block
plain_block (uint64_t address, uint64_t rbp, uint64_t rsp)
{
  (void)rbp;
  return (struct ccfi_block){ address | 1UL << CCFI_BLOCK_DETAIL_SHIFT,
			      (uint32_t)(rsp + 8) };
}

static struct ccfi_block
return_block (uint64_t address, uint64_t rbp, uint64_t rsp)
{
  uint64_t rsp_high = __builtin_bswap16 (rsp >> 16);
  return (struct ccfi_block){ address | rsp << 48,
			      rbp << 16 >> 16 | rsp_high << 48 };
}

static void
check_signings (const uint8_t seed[16], const struct ccfi_key *key,
		uint64_t address)
{
  CHECK_SIGNING (seed, key, address,
		 "movq %5, %%xmm15; call __ccfi_sysv_sign_return",
		 return_block);
  CHECK_SIGNING (seed, key, address,
		 "movq %5, %%xmm11; pinsrq $1, %%rbp, %%xmm11;"
		 "mov %%rsp, %%r10; call __ccfi_sysv_late_sign_return",
		 return_block);
  CHECK_SIGNING (seed, key, address,
		 "movq %5, %%xmm15; mov %%rsp, %%r10;"
		 "call __ccfi_sysv_sign_plain; movq %%r11, %%xmm14;"
		 "xor %%r11d, %%r11d",
		 plain_block);
}

static void
check_random_key (void)
{
  uint8_t seed[16];
  struct ccfi_key key;
  CHECK (getrandom (seed, sizeof seed, 0) > 0
	 && getrandom (&key, sizeof key, 0) > 0);
  ccfi_vault_install (seed, &key);
  for (int i = 0; i < 1000; i++)
    {
      struct ccfi_block block;
      CHECK (getrandom (&block, sizeof block, 0) > 0);
      uint64_t mac = reference_mac (seed, &key, block);
      CHECK (ccfi_mac (block) == mac && ccfi_verify (block, mac));
      CHECK (!ccfi_verify (
	  block, mac ^ (uint64_t)1 << (CCFI_TAG_FIELD_BITS + i % 40)));
      check_signings (seed, &key, block.low >> 17);
    }
}

int
main (void)
{
  /* A process has one vault for life.  */
  for (int i = 0; i < 10; i++)
    {
      int status;
      if (!fork ())
	{
	  i ? check_random_key () : check_fips_vector ();
	  _exit (0);
	}
      CHECK (wait (&status) > 0 && status == 0);
    }
}
