/* Makes a token for each argument, under a key from a file.  The cipher is a
   toy.  docs/secrets.md protects the key with no change to this file.
   SPDX-License-Identifier: MIT  */

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum
{
  ROUNDS = 16
};

struct cipher
{
  uint64_t round_keys[ROUNDS];
};

static uint64_t key[2];
static uint64_t whitening;

static int
read_key (const char *path)
{
  int file = open (path, O_RDONLY);
  ssize_t size = file < 0 ? -1 : read (file, key, sizeof key);
  if (file >= 0)
    close (file);
  return size == sizeof key;
}

static uint64_t
mix (uint64_t word)
{
  return (word ^ word >> 31) * 0x9e3779b97f4a7c15;
}

static struct cipher *
new_cipher (void)
{
  return malloc (sizeof (struct cipher));
}

static void
expand_key (struct cipher *cipher)
{
  for (int i = 0; i < ROUNDS; i++)
    cipher->round_keys[i] = mix (key[i % 2] + i);
  whitening = mix (key[0] ^ key[1]);
}

static void
make_token (uint64_t *token, const char *name, const struct cipher *cipher)
{
  uint64_t state = whitening;
  for (; *name; name++)
    for (int i = 0; i < ROUNDS; i++)
      state = mix (state + *name) ^ cipher->round_keys[i];
  *token = state;
}

void
forget_key (void)
{
  key[0] = key[1] = 0;
}

int
main (int argc, char **argv)
{
  if (argc < 2 || !read_key (argv[1]))
    {
      fputs ("usage: tokens KEY_FILE [NAME...]\n", stderr);
      return 2;
    }
  struct cipher *cipher = new_cipher ();
  if (!cipher)
    return 1;
  expand_key (cipher);
  for (int i = 2; i < argc; i++)
    {
      uint64_t token;
      make_token (&token, argv[i], cipher);
      printf ("%016jx %s\n", (uintmax_t)token, argv[i]);
    }
  free (cipher);
  return 0;
}
