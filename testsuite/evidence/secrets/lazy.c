/* A library whose calls are bound at their first use.  It also has a getrandom
   with no entropy, for the test that preloads it.  */
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

long
bind_lazily (const char *text)
{
  return strtol (text, NULL, 10) + (getenv (text) != NULL);
}

ssize_t
getrandom (void *buffer, size_t size, unsigned flags)
{
  (void)flags;
  memset (buffer, 1, size);
  return (ssize_t)size;
}
