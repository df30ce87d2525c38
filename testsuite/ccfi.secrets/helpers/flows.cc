/* Ways for a key to spread, for ccfi-secrets to find.  */
#include "case.h"

#include <ccfi.h>
#include <immintrin.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <thread>
#include <vector>

static __m128i key __attribute__ ((ccfi_secret));

struct context
{
  const char *name;
  __m128i schedule;
};

extern "C"
{
  __m128i by_aes, *mapping;
  unsigned char by_table, output[16];
  static const char *copied_name;
  static int verdict;

  static void *
  xmalloc (size_t size)
  {
    return malloc (size);
  }

  static context *
  wrapped_block ()
  {
    return (context *)xmalloc (sizeof (context));
  }

  static char *
  unrelated_block ()
  {
    return (char *)xmalloc (100);
  }

  static context *
  new_block ()
  {
    return new context;
  }

  static void
  map_room ()
  {
    mapping = (__m128i *)mmap (NULL, 4096, PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  }

  static void
  spread (context *first, context *second)
  {
    by_aes = _mm_aesenc_si128 (_mm_setzero_si128 (), key);
    by_table = "0123456789abcdef"[_mm_cvtsi128_si32 (key) & 15];
    *first = { "name", by_aes };
    HIDE (memcpy) (second, first, sizeof *first);
    copied_name = HIDE (second)->name;
    verdict = _mm_cvtsi128_si32 (key) == 0 ? getpid () : 0;
    *mapping = key;
  }

  static void
  variadic (unsigned char *to, ...)
  {
    memcpy (to, &key, sizeof key);
  }

  static void
  encrypt_block (unsigned char *to)
  {
    variadic (to);
  }

  static void
  transient ()
  {
    void *copy = HIDE ((char *)malloc (sizeof key));
    memcpy (copy, &key, sizeof key);
    explicit_bzero (copy, sizeof key);
    free (copy);
  }

  static void
  by_variadic ()
  {
    unsigned char copy[16];
    variadic (HIDE (copy));
  }

  static void
  print_key ()
  {
    FILE *file = fopen ("/dev/zero", "r");
    CHECK (fread (&key, sizeof key, 1, file) == 1);
    fclose (file);
    std::vector<char> copy ((char *)&key, (char *)(&key + 1));
    fwrite (copy.data (), sizeof key, 1, stdout);
  }
}

int
main (int argc, char **)
{
  context *first = wrapped_block (), *second = new_block ();
  free (HIDE (unrelated_block ()));
  map_room ();
  spread (first, second);
  encrypt_block (output);
  std::thread (transient).join ();
  by_variadic ();
  if (argc > 1)
    print_key ();
  free (first);
  delete second;
  return !*HIDE (&copied_name) || !*HIDE (&verdict) || *HIDE (output);
}
