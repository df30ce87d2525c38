/* A program with a buffer overflow next to a callback.  With an argument it
   plays the attacker too, and sends itself a name that is too long.
   SPDX-License-Identifier: MIT  */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct session
{
  char name[16];
  void (*greet) (const char *);
};

static void
greet_guest (const char *name)
{
  printf ("Hello, %s.\n", name);
}

static void
grant_root (const char *name)
{
  printf ("HIJACKED: %s is now the administrator.\n", name);
  exit (42);
}

/* The bug: LENGTH is not checked.  */
__attribute__ ((noinline)) static void
receive_name (void *buffer, const void *packet, size_t length)
{
  memcpy (buffer, packet, length);
}

int
main (int argc, char **argv)
{
  (void)argv;
  struct
  {
    char name[16];
    uintptr_t overflow;
  } packet = { "mallory", (uintptr_t)grant_root };

  struct session session = { .greet = greet_guest };
  receive_name (&session, &packet,
		argc > 1 ? sizeof packet : sizeof packet.name);
  session.greet (session.name);
  return 0;
}
