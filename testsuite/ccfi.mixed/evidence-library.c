/* A stock library for evidence.exp.  With -DMUTE, one that gives nothing.  */
#include "case.h"

#include <dlfcn.h>

OPAQUE static int
diverted (int n)
{
  DIVERTED ();
  return n;
}

/* Stands for a read of the library's memory.  */
#ifdef MUTE
uintptr_t
leak_mute (void)
#else
uintptr_t
leak (void)
#endif
{
  return (uintptr_t)diverted;
}

#ifndef MUTE
#include "evidence.h"

void *
copy_bytes (const void *bytes, size_t size)
{
  return memcpy (malloc (size), bytes, size);
}

int
call_later (int (*function) (void *), void *data)
{
  return function (data);
}

callback *
own_callback (void)
{
  return abs;
}

void
keep (callback *function)
{
  CHECK (function);
}

int
look_around (void)
{
  return dlsym (RTLD_DEFAULT, "getpid") != NULL;
}
#endif
