/* The registers hold an AES-128 key schedule, and a frame holds the encryption
   of its return block under that key.  */
/* { dg-options "-maes -fno-omit-frame-pointer" } */
#include "pinned-key.h"
#include <sys/wait.h>
#include <wmmintrin.h>

static __m128i
round_key (int round)
{
  return ~_mm_loadu_si128 ((__m128i *)inverted_key + round);
}

/* FIPS-197, section 5.2, a word at a time.  */
static void
check_schedule (void)
{
  uint32_t w[44], constant = 1;
  for (int round = 0; round <= 10; round++)
    _mm_storeu_si128 ((__m128i *)w + round, round_key (round));
  for (int i = 4; i < 44; i++)
    {
      uint32_t word = w[i - 1];
      if (i % 4 == 0)
	{
	  /* With equal columns, the last round is SubBytes alone.  */
	  word = _mm_cvtsi128_si32 (_mm_aesenclast_si128 (
	      _mm_set1_epi32 ((int)(word >> 8 | word << 24)), (__m128i){ 0 }));
	  word ^= constant;
	  constant = constant << 1 ^ (constant & 0x80 ? 0x11b : 0);
	}
      CHECK (w[i] == (w[i - 4] ^ word));
    }
  CHECK (w[0] | w[1]);
}

OPAQUE static uint64_t
expected_tag (const uint64_t *frame)
{
  uint64_t rsp = (uintptr_t)(frame + 1), rbp = frame[0], rip = frame[1];
  __m128i block = _mm_set_epi64x ((long)(rbp << 16 | rip >> 32),
				  (long)(rip << 32 | (uint32_t)rsp));
  block ^= round_key (0);
  for (int round = 1; round < 10; round++)
    block = _mm_aesenc_si128 (block, round_key (round));
  return _mm_cvtsi128_si64 (_mm_aesenclast_si128 (block, round_key (10)));
}

OPAQUE static int
frame_has_tag (void)
{
  const uint64_t *frame = __builtin_frame_address (0);
  uint64_t inverted = ~expected_tag (frame);
  for (int i = 1; i < 12; i++)
    if (PEEK (frame - i) == ~inverted)
      return 1;
  return 0;
}

int
main (int argc, char **argv)
{
  char text[32];
  snprintf (text, sizeof text, "%lx", inverted_key[0]);
  if (argc > 1)
    return strcmp (text, argv[1]) == 0;
  check_schedule ();
  CHECK (frame_has_tag ());

  /* fork keeps the key, and exec makes another.  */
  int status;
  if (fork () == 0)
    {
      CHECK (key_intact ());
      execl (argv[0], argv[0], text, NULL);
      _exit (1);
    }
  CHECK (wait (&status) > 0 && status == 0);
}
