/* Runs a program, and searches its readable memory whenever it asks:

     scanner PROGRAM ARGUMENT...

   The scanner learns the key as a debugger would, so the runtime under test is
   the one that is shipped.  It looks for each secret 64-bit word, and for any
   16 bytes that the key turns back into a block that CCFI could have signed.
 */
#include "case.h"
#include "request.h"
#include <fcntl.h>
#include <glob.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <wmmintrin.h>

enum
{
  ROUNDS = 10,
  PAGE = 4096,
  MOST_MAPPINGS = 4096
};

static struct mapping
{
  uintptr_t start, end;
  char rights[5];
} mappings[MOST_MAPPINGS];
static int mapping_count, memory;

static bool pinned;
static __m128i round_keys[ROUNDS + 1];
static uint64_t secrets[2 * (ROUNDS + 1)];
static int secret_count;
static long scans, bytes_read, words_found, states_found;

static void
open_process (int pid)
{
  char path[64], line[PAGE + 256];
  snprintf (path, sizeof path, "/proc/%d/maps", pid);
  FILE *list = fopen (path, "r");
  CHECK (list);
  for (mapping_count = 0; fgets (line, sizeof line, list);)
    {
      struct mapping *next = &mappings[mapping_count];
      CHECK (mapping_count < MOST_MAPPINGS
	     && sscanf (line, "%lx-%lx %4s", &next->start, &next->end,
			next->rights)
		    == 3);
      /* The kernel's own pages cannot be read this way.  */
      mapping_count += !strstr (line, "[vvar") && !strstr (line, "[vsyscall");
    }
  fclose (list);
  snprintf (path, sizeof path, "/proc/%d/mem", pid);
  memory = open (path, O_RDONLY);
  CHECK (memory >= 0);
}

static bool
fetch (void *to, uintptr_t address, size_t size)
{
  return pread (memory, to, size, (off_t)address) == (ssize_t)size;
}

#define PLAIN_DETAIL (1UL << 51)

/* Take the immediates and the round keys from the vault's first routine.  */
static void
read_vault (void)
{
  uint8_t code[256];
  const struct mapping *vault = mappings;
  while (strcmp (vault->rights, "--xp") != 0)
    CHECK (++vault < mappings + mapping_count);
  CHECK (fetch (code, vault->start, sizeof code));
  const uint8_t *at = code;
  for (secret_count = 0; secret_count < 2; at += 10)
    {
      at = memmem (at, code + sizeof code - at, "\x49\xbb", 2);
      CHECK (at);
      memcpy (&secrets[secret_count++], at + 2, 8);
    }
  int32_t displacement;
  at = memmem (code, sizeof code, "\x66\x44\x0f\x38\xdc\x35", 6);
  CHECK (at);
  memcpy (&displacement, at + 6, sizeof displacement);
  CHECK (fetch (&round_keys[1], vault->start + (at + 10 - code) + displacement,
		ROUNDS * sizeof *round_keys));

  /* That routine has a detail added to the key's first word.  */
  secrets[secret_count++] = secrets[0];
  secrets[0] ^= PLAIN_DETAIL;
  round_keys[0] = _mm_loadu_si128 ((const __m128i *)secrets);
}

static void
learn_key (const struct request *request)
{
  pinned = request->pinned;
  if (!pinned)
    {
      read_vault ();
      return;
    }
  for (secret_count = 0; secret_count < 2 * (ROUNDS + 1); secret_count++)
    secrets[secret_count] = ~request->inverted_key[secret_count];
  memcpy (round_keys, secrets, sizeof round_keys);
}

/* Whether the bits of ADDRESS under MASK fit a mapping that has RIGHT.  */
static bool
mapped_p (uintptr_t address, uintptr_t mask, char right)
{
  for (int i = 0; i < mapping_count; i++)
    if (((address - mappings[i].start) & mask)
	    < mappings[i].end - mappings[i].start
	&& strchr (mappings[i].rights, right))
      return true;
  return false;
}

/* Whether BLOCK has the form of a return's or of a pointer's, as tags.h and
   the sequences for returns lay them out.  Chance does that once in 2^36.
 */
static bool
signable_p (unsigned __int128 block)
{
  const uintptr_t address_bits = (1UL << 48) - 1;
  uintptr_t rip = (uintptr_t)(pinned ? block >> 32 : block) & address_bits;
  uintptr_t rsp = pinned ? (uint32_t)block
			 : (uint16_t)(block >> 48)
			       | __builtin_bswap16 (block >> 112) << 16;
  if (!pinned && block >> 96 == 0 && (uintptr_t)block == (rip | PLAIN_DETAIL))
    rsp = (uintptr_t)(block >> 64);
  if (rsp % 8 == 0 && mapped_p (rip, -1, 'x')
      && mapped_p (rsp, UINT32_MAX, 'w'))
    return true;
  if (pinned)
    block = block << 48 | block >> 80;
  return mapped_p ((uintptr_t)block & address_bits, -1, 'r')
	 && mapped_p ((uintptr_t)(block >> 64) & address_bits >> 1, -1, 'r');
}

/* Whether STATE is what some round made of such a block.  The MAC is
   the output of the last one, and so no secret.  */
static bool
state_p (__m128i state)
{
  const __m128i zero = _mm_setzero_si128 ();
  for (int last = 0; last < ROUNDS; last++)
    {
      __m128i earlier = state;
      for (int round = last; round > 0; round--)
	{
	  earlier = _mm_aesimc_si128 (earlier ^ round_keys[round]);
	  earlier = _mm_aesdeclast_si128 (earlier, zero);
	}
      if (signable_p ((unsigned __int128)(earlier ^ round_keys[0])))
	return true;
    }
  return false;
}

/* WHERE is the address of BYTES.  Only registers are ever saved, so STATES are
   aligned, and look random: few of their bytes are zero or text.  */
static void
search (const uint8_t *bytes, size_t size, uintptr_t where, bool states)
{
  bytes_read += (long)size;
  for (int i = 0; i < secret_count; i++)
    for (const uint8_t *at = bytes;
	 (at = memmem (at, bytes + size - at, &secrets[i], 8)); at++)
      if (words_found++ < 10)
	printf ("key word %d at %#lx\n", i, where + (at - bytes));
  for (size_t at = 0; states && at + 16 <= size; at += 8)
    {
      __m128i window = _mm_loadu_si128 ((const __m128i *)(bytes + at));
      int zeros
	  = _mm_movemask_epi8 (_mm_cmpeq_epi8 (window, _mm_setzero_si128 ()));
      if (__builtin_popcount (zeros) < 3 && _mm_movemask_epi8 (window)
	  && state_p (window) && states_found++ < 10)
	printf ("AES state at %#lx\n", where + at);
    }
}

static void
scan_process (void)
{
  for (const struct mapping *each = mappings; each < mappings + mapping_count;
       each++)
    if (each->rights[0] == 'r')
      {
	size_t size = each->end - each->start;
	uint8_t *copy = malloc (size);
	CHECK (copy && fetch (copy, each->start, size));
	search (copy, size, each->start, each->rights[1] == 'w');
	free (copy);
      }
  scans++;
}

static void
scan_core (void)
{
  glob_t cores;
  struct stat about;
  CHECK (!glob ("core*", 0, NULL, &cores));
  memory = open (cores.gl_pathv[0], O_RDONLY);
  CHECK (!fstat (memory, &about));
  uint8_t *copy = malloc (about.st_size);
  CHECK (copy && fetch (copy, 0, about.st_size));
  /* The registers in its notes are aligned to only 4 bytes.  */
  search (copy, about.st_size, 0, true);
  search (copy + 4, about.st_size - 4, 4, true);
  unlink (cores.gl_pathv[0]);
  scans++;
}

int
main (int argc, char **argv)
{
  int requests[2], answers[2], status;
  CHECK (argc > 2 && !pipe (requests) && !pipe (answers));
  if (fork () == 0)
    {
      dup2 (requests[1], REQUEST_FD);
      dup2 (answers[0], ANSWER_FD);
      execv (argv[1], argv + 1);
      _exit (127);
    }
  close (requests[1]);

  struct request request;
  while (read (requests[0], &request, sizeof request) == sizeof request)
    {
      open_process (request.pid);
      learn_key (&request);
      scan_process ();
      close (memory);
      CHECK (write (answers[1], "", 1) == 1);
    }
  CHECK (wait (&status) > 0);
  if (strcmp (argv[2], "core") == 0)
    {
      CHECK (WCOREDUMP (status));
      scan_core ();
    }
  else
    CHECK (status == 0);
  printf ("%ld scans, %ld MiB, %ld key words, %ld states, key %x\n", scans,
	  bytes_read >> 20, words_found, states_found, (uint32_t)secrets[0]);
}
