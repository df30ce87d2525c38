/* operations NAME COUNT [SIZE]: repeat one small operation.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <err.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Clang only lints this file.  */
#ifdef __clang__
#define OPAQUE __attribute__ ((noinline))
#else
#define OPAQUE __attribute__ ((noipa))
#endif

#define REPEAT(operation, expression)                                        \
  if (strcmp (name, operation) == 0)                                         \
    {                                                                        \
      for (; count > 0; count--)                                             \
	{                                                                    \
	  __asm__ volatile ("" : "+r"(a), "+r"(b), "+r"(size) : : "memory"); \
	  sink = (size_t)(expression);                                       \
	}                                                                    \
      return 0;                                                              \
    }

static volatile size_t sink;

OPAQUE static size_t
leaf (size_t n)
{
  return n + 1;
}

OPAQUE static size_t
caller (size_t n)
{
  return leaf (n) + 1;
}

OPAQUE static size_t
allocate (size_t size)
{
  void *volatile block = malloc (size);
  free (block);
  return 0;
}

OPAQUE static size_t
jump (void)
{
  jmp_buf buffer;
  if (!setjmp (buffer))
    longjmp (buffer, 1);
  return 0;
}

static void
ignore (int number)
{
  (void)number;
}

int
main (int argc, char **argv)
{
  static char first[1 << 13], second[1 << 13];
  size_t size = argc > 3 ? strtoul (argv[3], NULL, 10) : 24;
  if (argc < 3 || size > sizeof first / 2)
    errx (2, "usage: operations NAME COUNT [SIZE]");
  const char *name = argv[1];
  long count = strtol (argv[2], NULL, 10);
  char *a = memset (first + 8, 'a', size),
       *b = memset (second + 2096, 'a', size);
  (void)signal (SIGUSR1, ignore);

  REPEAT ("call", caller (size))
  REPEAT ("malloc", allocate (size))
  REPEAT ("longjmp", jump ())
  REPEAT ("signal", raise (SIGUSR1))
  REPEAT ("memcpy", memcpy (a, b, size))
  REPEAT ("strlen", strlen (a))
  REPEAT ("strchr", strchr (a, 'x'))
  REPEAT ("strrchr", strrchr (a, 'x'))
  REPEAT ("strcmp", strcmp (a, b))
  REPEAT ("strcasecmp", strcasecmp (a, b))
  REPEAT ("strcpy", stpcpy (a, b))
  REPEAT ("strstr", strstr (a, "xyz"))
  errx (2, "no operation is called %s", name);
}
