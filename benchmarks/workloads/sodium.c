/* sodium OPERATION SIZE COUNT: repeats one of libsodium's operations on a
   message of SIZE bytes.  SECRET is the attribute, or nothing.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#ifndef SECRET
#define SECRET
#endif

enum
{
  LONGEST = 1 << 14
};

static SECRET unsigned char box_key[crypto_secretbox_KEYBYTES];
static SECRET unsigned char signing_key[crypto_sign_SECRETKEYBYTES];
static SECRET unsigned char exchange_key[crypto_kx_SECRETKEYBYTES];
static SECRET unsigned char session_keys[2][crypto_kx_SESSIONKEYBYTES];

static unsigned char verifying_key[crypto_sign_PUBLICKEYBYTES];
static unsigned char point[crypto_kx_PUBLICKEYBYTES];
static unsigned char nonce[crypto_secretbox_NONCEBYTES];
static unsigned char signature[crypto_sign_BYTES];
static unsigned char message[LONGEST];
static unsigned char box[crypto_secretbox_MACBYTES + LONGEST];
static size_t size;

static int
seal (void)
{
  return crypto_secretbox_easy (box, message, size, nonce, box_key);
}

static int
open_box (void)
{
  return crypto_secretbox_open_easy (
      message, box, crypto_secretbox_MACBYTES + size, nonce, box_key);
}

static int
sign (void)
{
  return crypto_sign_detached (signature, NULL, message, size, signing_key);
}

static int
make_signing_key (void)
{
  return crypto_sign_seed_keypair (verifying_key, signing_key, box_key);
}

static int
make_exchange_key (void)
{
  return crypto_kx_seed_keypair (point, exchange_key, box_key);
}

static int
exchange (void)
{
  return crypto_kx_client_session_keys (session_keys[0], session_keys[1],
					point, exchange_key, point);
}

static const struct
{
  const char *name;
  int (*run) (void);
} operations[] = { { "seal", seal },
		   { "open", open_box },
		   { "sign", sign },
		   { "signing-key", make_signing_key },
		   { "exchange-key", make_exchange_key },
		   { "exchange", exchange } };

int
main (int argc, char **argv)
{
  size = argc == 4 ? strtoul (argv[2], NULL, 10) : LONGEST + 1;
  if (size > LONGEST || sodium_init ())
    return 2;
  crypto_secretbox_keygen (box_key);
  int failed = seal () | make_signing_key () | make_exchange_key ();
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
    if (strcmp (argv[1], operations[i].name) == 0)
      {
	for (long count = strtol (argv[3], NULL, 10); count > 0; count--)
	  failed |= operations[i].run ();
	return failed != 0;
      }
  return 2;
}
