/* Boxes, signs and exchanges keys.  The seed is the one label.  */
#include "scan.h"

#include <sodium.h>

static unsigned char seed[SEED_SIZE];
static unsigned char signing_key[crypto_sign_SECRETKEYBYTES];
static unsigned char exchange_key[crypto_kx_SECRETKEYBYTES];
static unsigned char session_keys[2][crypto_kx_SESSIONKEYBYTES];

static unsigned char verifying_key[crypto_sign_PUBLICKEYBYTES];
static unsigned char own_point[crypto_kx_PUBLICKEYBYTES];
static const unsigned char peer[crypto_kx_PUBLICKEYBYTES] = { 9, 1 };
static const unsigned char nonce[crypto_secretbox_NONCEBYTES] = { 1 };
static const unsigned char message[1000] = "attack at dawn";

OPAQUE static void
read_seed (int file)
{
  CHECK (read (file, seed, sizeof seed) == sizeof seed);
}

static void
take_seed (int file)
{
  CHECK (sodium_init () == 0);
  crypto_secretbox_keygen (seed);
  crypto_sign_keypair (verifying_key, signing_key);
  crypto_kx_keypair (own_point, exchange_key);
  read_seed (file);
  crypto_sign_seed_keypair (verifying_key, signing_key, seed);
  crypto_kx_seed_keypair (own_point, exchange_key, seed);
}

static void
operate (void)
{
  static unsigned char box[crypto_secretbox_MACBYTES + sizeof message];
  static unsigned char opened[crypto_sign_BYTES + sizeof message];
  static unsigned char signature[crypto_sign_BYTES];
  for (int i = 0; i < 30; i++)
    {
      crypto_secretbox_easy (box, message, sizeof message, nonce, seed);
      CHECK (
	  !crypto_secretbox_open_easy (opened, box, sizeof box, nonce, seed));
      CHECK (memcmp (opened, message, sizeof message) == 0);
    }
  crypto_secretbox_detached (box, signature, message, 100, nonce, seed);
  CHECK (!crypto_secretbox_open_detached (opened, box, signature, 100, nonce,
					  seed));
  crypto_sign (opened, NULL, message, sizeof message, signing_key);
  crypto_sign_detached (signature, NULL, message, sizeof message, signing_key);
  CHECK (!crypto_sign_verify_detached (signature, message, sizeof message,
				       verifying_key));
  CHECK (!crypto_kx_client_session_keys (session_keys[0], session_keys[1],
					 own_point, exchange_key, peer));
  CHECK (!crypto_kx_server_session_keys (session_keys[0], session_keys[1],
					 own_point, exchange_key, peer));
}

static void
derive (const unsigned char *key)
{
  unsigned char value[64], point[32], scalar[32];
  CHECK (sodium_init () == 0);
  look_for ("key", key);
  crypto_core_hsalsa20 (value, nonce, key, NULL);
  look_for ("subkey", value);
  crypto_stream_xsalsa20 (value, 32, nonce, key);
  look_for ("authenticator's key", value);
  crypto_hash_sha512 (value, key, SEED_SIZE);
  look_for ("signing scalar", value);
  look_for ("nonce's prefix", value + 32);
  crypto_kx_seed_keypair (point, scalar, key);
  look_for ("exchange scalar", scalar);
  CHECK (
      !crypto_kx_server_session_keys (value, value + 32, point, scalar, peer));
  look_for ("session key", value);
}
