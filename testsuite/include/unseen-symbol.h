/* The address of a symbol, as an attacker would learn it.  */
#ifndef UNSEEN_SYMBOL_H
#define UNSEEN_SYMBOL_H
#include "case.h"
#include <dlfcn.h>

/* A child asks, since a result of dlsym becomes callable in its process.  */
static inline uintptr_t
unseen_symbol (const char *name)
{
  int ends[2];
  uintptr_t address;
  CHECK (!pipe (ends));
  if (!fork ())
    {
      address = (uintptr_t)dlsym (RTLD_DEFAULT, name);
      _exit (write (ends[1], &address, sizeof address) < 0);
    }
  CHECK (read (ends[0], &address, sizeof address) > 0);
  return address;
}
#endif
