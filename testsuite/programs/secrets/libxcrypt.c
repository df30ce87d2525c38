/* Hashes a passphrase by four methods.  That is the one label.  */
#include "scan.h"

#include <crypt.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#define SALT "saltsalt"

static char phrase[SEED_SIZE + 1];
static struct crypt_data *scratch;

OPAQUE static void
read_seed (int file)
{
  CHECK (read (file, phrase, SEED_SIZE) == SEED_SIZE);
}

OPAQUE static void
new_scratch (void)
{
  scratch = calloc (1, sizeof *scratch);
}

static void
take_seed (int file)
{
  new_scratch ();
  read_seed (file);
}

/* libxcrypt keeps the hash and its working state in one structure.  */
OPAQUE static void
hash_phrase (char *hash, const char *setting)
{
  const char *result = crypt_rn (phrase, setting, scratch, sizeof *scratch);
  CHECK (result);
  memcpy (hash, result, CRYPT_OUTPUT_SIZE);
}

static void
operate (void)
{
  static const char *const settings[]
      = { "$y$j75$" SALT, "$7$86..../...." SALT, "$6$rounds=1000$" SALT,
	  "$2b$04$" SALT SALT "salts." };
  static char hash[CRYPT_OUTPUT_SIZE];
  for (int i = 0; i < 4; i++)
    {
      hash_phrase (hash, settings[i]);
      CHECK (strncmp (hash, settings[i], strlen (settings[i])) == 0);
    }
}

static void
derive (const unsigned char *key)
{
  unsigned char value[64], text[SEED_SIZE * SEED_SIZE];
  look_for ("passphrase", key);
  for (size_t i = 0; i < SEED_SIZE; i++)
    memcpy (text + i * SEED_SIZE, key, SEED_SIZE);
  look_for ("sha512crypt's digest of it", SHA512 (text, sizeof text, value));
  /* Its memory has the words of each block in another order.  */
  CHECK (PKCS5_PBKDF2_HMAC ((const char *)key, SEED_SIZE,
			    (const unsigned char *)SALT, strlen (SALT), 1,
			    EVP_sha256 (), sizeof value, value));
  memcpy (value + 16, value, 4);
  look_for ("scrypt's first block", value);
}
