/* What a test knows of the pinned key, and a search for it in memory.  */
#ifndef PINNED_KEY_H
#define PINNED_KEY_H
#include "case.h"
#include <fcntl.h>

enum
{
  KEY_WORDS = 22
};

/* Store the complement of the round keys, so that the copy is no match.  An
   assembler loop is one way past the compiler's refusal.  */
static inline void
read_inverted_key (uint64_t words[KEY_WORDS])
{
  __asm__ volatile (".irp n, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
		    "pcmpeqd %%xmm4, %%xmm4\n"
		    "pxor %%xmm\\n, %%xmm4\n"
		    "movdqu %%xmm4, 16 * (\\n - 5)(%0)\n"
		    ".endr"
		    :
		    : "r"(words)
		    : "xmm4", "memory");
}

static uint64_t inverted_key[KEY_WORDS];

__attribute__ ((constructor)) static void
remember_key (void)
{
  read_inverted_key (inverted_key);
}

static inline int
key_intact (void)
{
  uint64_t now[KEY_WORDS];
  read_inverted_key (now);
  return memcmp (now, inverted_key, sizeof now) == 0;
}

static inline int
key_words_in (uintptr_t start, uintptr_t end)
{
  int found = 0;
  for (; start + 8 <= end; start += 8)
    {
      uint64_t word = PEEK (start);
      for (int i = 0; word && i < KEY_WORDS; i++)
	{
	  uint64_t sum = word + inverted_key[i];
	  __asm__ ("" : "+r"(sum));
	  found += sum == UINT64_MAX;
	}
    }
  return found;
}

/* Count the halves of round keys in all writable memory.  Safe in handlers. */
static inline int
key_words_in_memory (void)
{
  static char maps[1 << 16];
  int fd = open ("/proc/self/maps", O_RDONLY), found = 0;
  ssize_t size = 0, got;
  while ((got = read (fd, maps + size, sizeof maps - 1 - size)) > 0)
    size += got;
  close (fd);
  CHECK (size > 0);
  maps[size] = '\0';
  for (char *line = maps; *line; line = strchr (line, '\n') + 1)
    {
      uintptr_t start = strtoul (line, &line, 16);
      uintptr_t end = strtoul (line + 1, &line, 16);
      if (line[1] == 'r' && line[2] == 'w')
	found += key_words_in (start, end);
    }
  return found;
}
#endif
