/* The vault, with keys that the test knows, against the FIPS-197 vector and
   against OpenSSL.  This links libccfi's objects without its start-up.  */
#include "case.h"
#include "libccfi/sysv/vault.h"
#include <openssl/evp.h>
#include <sys/random.h>
#include <sys/wait.h>

struct ccfi_state ccfi_state;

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

/* Sign ADDRESS as a prologue would, and give the block that it should cover.
 */
static uint64_t
sign_return (uint64_t address, struct ccfi_block *block)
{
  uint64_t tag, rbp, rsp, scratch, vector_scratch;
  __asm__ volatile (
      "movq %5, %%xmm15; call __ccfi_sysv_sign_return; movq %%xmm14, %0\n"
      "mov %%rbp, %1; lea -8(%%rsp), %2; mov %%r11, %3\n"
      "psrldq $8, %%xmm14; por %%xmm13, %%xmm14; movq %%xmm14, %4"
      : "=&r"(tag), "=&r"(rbp), "=&r"(rsp), "=&r"(scratch),
	"=&r"(vector_scratch)
      : "r"(address)
      : "r11", "xmm13", "xmm14", "xmm15");
  CHECK (scratch == 0 && vector_scratch == 0);
  block->low = address << 16 >> 16 | rsp << 48;
  block->high
      = rbp << 16 >> 16 | (uint64_t)__builtin_bswap16 (rsp >> 16) << 48;
  return tag;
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
      uint64_t tag = sign_return (block.low, &block);
      CHECK (tag == reference_mac (seed, &key, block));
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
