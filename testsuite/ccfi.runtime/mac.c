/* The vault, with keys that the test knows, against the FIPS-197 vector and
   against OpenSSL.  This links libccfi's objects without its start-up.  */
#include "case.h"
#include "libccfi/sysv/vault.h"
#include <openssl/evp.h>
#include <sys/random.h>
#include <sys/wait.h>

struct ccfi_state ccfi_state;

/* Where the vault's quick paths go on, which would draw start-up in.  */
__asm__ (".irp name, own_tables, return, callable_missed, load_missed,"
	 "load_function_missed, store_mac, store_missed, store_tag,"
	 "refusal_stubs, return_failed, seal_mac, unseal_missed\n"
	 ".globl ccfi_\\name; ccfi_\\name: ud2\n.endr");

static uint64_t
reference_mac (const uint8_t seed[16], const struct ccfi_key *key,
	       struct ccfi_block block)
{
  uint64_t in[2] = { block.low ^ key->k1[0], block.high ^ key->k1[1] }, out[4];
  int length;
  EVP_CIPHER_CTX *aes = EVP_CIPHER_CTX_new ();
  CHECK (EVP_EncryptInit (aes, EVP_aes_128_ecb (), seed, NULL));
  CHECK (EVP_EncryptUpdate (aes, (uint8_t *)out, &length, (uint8_t *)in,
			    sizeof in)
	 && length == sizeof in);
  EVP_CIPHER_CTX_free (aes);
  return out[0] ^ key->k2;
}

/* Appendix C.1.  With k1 and k2 zero, the MAC is half of plain AES.  */
static void
check_fips_vector (void)
{
  static const uint8_t seed[16]
      = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };
  ccfi_vault_install (seed, &(struct ccfi_key){ { 0, 0 }, 0 });
  struct ccfi_block plain = { __builtin_bswap64 (0x0011223344556677),
			      __builtin_bswap64 (0x8899aabbccddeeff) };
  CHECK (ccfi_mac (plain) == __builtin_bswap64 (0x69c4e0d86a7b0430));
}

/* Sign ADDRESS by way of SETUP and ROUTINE, as a function would.  The tag must
   cover the block that goes with rbp and rsp, and nothing else may be left. */
#define CHECK_SIGNING(seed, key, address, setup, routine)                     \
  do                                                                          \
    {                                                                         \
      uint64_t tag, rbp, rsp, scratch, vector_scratch;                        \
      __asm__ volatile (setup                                                 \
			"; call " routine "; movq %%xmm14, %0\n"              \
			"mov %%rbp, %1; lea -8(%%rsp), %2; mov %%r11, %3\n"   \
			"psrldq $8, %%xmm14; por %%xmm13, %%xmm14\n"          \
			"movq %%xmm14, %4"                                    \
			: "=&r"(tag), "=&r"(rbp), "=&r"(rsp), "=&r"(scratch), \
			  "=&r"(vector_scratch)                               \
			: "r"(address)                                        \
			: "r10", "r11", "xmm11", "xmm13", "xmm14", "xmm15");  \
      CHECK (scratch == 0 && vector_scratch == 0);                            \
      CHECK (tag                                                              \
	     == reference_mac (seed, key, return_block (address, rbp, rsp))); \
    }                                                                         \
  while (0)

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
  CHECK_SIGNING (seed, key, address, "movq %5, %%xmm15",
		 "__ccfi_sysv_sign_return");
  CHECK_SIGNING (seed, key, address, "movq %5, %%xmm15",
		 "__ccfi_sysv_careful_sign_return");
  CHECK_SIGNING (seed, key, address,
		 "movq %5, %%xmm11; pinsrq $1, %%rbp, %%xmm11;"
		 "mov %%rsp, %%r10",
		 "__ccfi_sysv_late_sign_return");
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
