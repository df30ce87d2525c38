/* libccfi's cache of plain tags, as abi.h describes it.  */
#include "case.h"

enum
{
  CACHE_SPAN = 0x8000
};

/* Return null in a program that has none.  */
static inline char *
tag_cache (void)
{
  char *cache;
  __asm__ (".weak __ccfi_sysv_tag_cache\n"
	   "mov __ccfi_sysv_tag_cache@GOTPCREL(%%rip), %0"
	   : "=r"(cache));
  return cache;
}

static inline char *
cache_entry (uintptr_t address, const char *slot)
{
  return tag_cache () + ((uintptr_t)slot + 8 * address) % CACHE_SPAN;
}

static inline uintptr_t
cache_key (uintptr_t address, const char *slot)
{
  return address + ((uintptr_t)slot << 32);
}
