/* A secret, and ways to look for it that make no copy.  */
#ifndef SECRETS_H
#define SECRETS_H
#include "case.h"

#include <ccfi.h>
#include <fcntl.h>
#include <sys/syscall.h>

#define GATE __attribute__ ((ccfi_gate)) OPAQUE
#define SECRET __attribute__ ((ccfi_secret))

enum
{
  KEY_SIZE = 32,
  PAGE = 4096
};

/* The control build must fail where the hardened one holds.  */
#ifdef UNPROTECTED
#define CHECK_HIDDEN(exposed) CHECK (exposed)
#else
#define CHECK_HIDDEN(exposed) CHECK (!(exposed))
#endif

OPAQUE static unsigned char
key_byte (size_t index)
{
  return (unsigned char)(index * index * 37 + index * 101 + 0x5b);
}

OPAQUE static void
make_key (unsigned char *key)
{
  for (size_t i = 0; i < KEY_SIZE; i++)
    key[i] = key_byte (i);
}

/* Whether the SIZE bytes at START have the first eight of the key.  */
static inline int
holds_key (const void *start, size_t size)
{
  const volatile unsigned char *bytes = (const unsigned char *)start;
  const unsigned char first = key_byte (0);
  for (size_t at = 0; at + 8 <= size; at++)
    if (bytes[at] == first)
      {
	size_t length = 1;
	while (length < 8 && bytes[at + length] == key_byte (length))
	  length++;
	if (length == 8)
	  return 1;
      }
  return 0;
}

/* The kernel reads a mask with the thread's rights, before it looks at the
   number that says what to do with it.  */
static inline int
readable (const volatile void *address)
{
  long result = SYS_rt_sigprocmask;
  __asm__ volatile ("mov $8, %%r10d; syscall"
		    : "+a"(result)
		    : "D"(-1), "S"((uintptr_t)address & -8), "d"(0)
		    : "rcx", "r10", "r11", "memory");
  return result != -14;
}

/* Whether any writable page that this thread can read has the key.  */
static inline int
key_in_memory (void)
{
  FILE *maps = fopen ("/proc/self/maps", "r");
  char line[1024], *next;
  int found = 0;
  while (fgets (line, sizeof line, maps))
    {
      uintptr_t start = strtoul (line, &next, 16);
      uintptr_t end = strtoul (next + 1, &next, 16);
      for (; next[2] == 'w' && start < end; start += PAGE)
	if (readable ((char *)start))
	  found |= holds_key ((char *)start, PAGE);
    }
  fclose (maps);
  return found;
}

static inline int
has_keys (void)
{
  return !getenv ("CCFI_TEST_WITHOUT_KEYS");
}

/* Whether the thread is outside every gate, as far as can be told.  */
#define CLOSED(secret) (!has_keys () || !readable (secret))
#endif
