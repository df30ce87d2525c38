/* A server with a key and four bugs that disclose memory.  The process is its
   own client too, over a socket pair, and exits with 42 if it gets the key. */
#include "secrets.h"

#include <sys/socket.h>
#include <sys/wait.h>

struct request
{
  char operation;
  size_t number;
  char text[1024];
};

static char *greeting;
static unsigned char *key;

OPAQUE static unsigned char *
new_key (void)
{
  return HIDE ((unsigned char *)malloc (2 * KEY_SIZE));
}

OPAQUE static void
load_key (unsigned char *block)
{
  make_key (block + KEY_SIZE);
}

OPAQUE static int
sign (const char *text)
{
  unsigned char pads[8][KEY_SIZE];
  int sum = 0;
  for (int i = 0; i < 8; i++)
    {
      memcpy (HIDE (pads[i]), key + KEY_SIZE, KEY_SIZE);
      sum += HIDE (pads[i])[i] ^ text[i];
    }
  return sum;
}

OPAQUE static void
over_read (int client, size_t size)
{
  write (client, greeting, size);
}

/* Its room puts what sign has left among the arguments that printf finds.  */
OPAQUE static void
format (int client, const char *text)
{
  char room[512];
  dprintf (client, text, HIDE (room));
}

OPAQUE static void
uninitialised (int client)
{
  char reply[512];
  write (client, HIDE (reply), sizeof reply);
}

OPAQUE static void
freed (int client)
{
  unsigned char *old = new_key ();
  load_key (old);
  free (old);
  write (client, HIDE ((char *)malloc (2 * KEY_SIZE)), 2 * KEY_SIZE);
}

OPAQUE static void
arbitrary (int client, size_t address)
{
  char reply[2 * KEY_SIZE];
  memcpy (HIDE (reply), (void *)address, sizeof reply);
  write (client, reply, sizeof reply);
}

static void
serve (int client)
{
  struct request request;
  load_key (key);
  CHECK (recv (client, &request, sizeof request, MSG_WAITALL) > 0);
  sign (request.text);
  if (request.operation == 'o')
    over_read (client, request.number);
  else if (request.operation == 'p')
    format (client, request.text);
  else if (request.operation == 'u')
    uninitialised (client);
  else if (request.operation == 'f')
    freed (client);
  else
    arbitrary (client, request.number);
  _exit (0);
}

int
main (int argc, char **argv)
{
  static struct request request;
  static char reply[1 << 16];
  int ends[2];
  greeting = strdup ("hello");
  key = new_key ();
  CHECK (argc == 2 && socketpair (AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  if (fork () == 0)
    serve (ends[1]);
  close (ends[1]);

  request.operation = *argv[1];
  request.number = request.operation == 'o' ? 1000 : (size_t)key;
  for (size_t i = 0; i < 100; i++)
    memcpy (request.text + 4 * i, "%lx ", 4);
  write (ends[0], &request, sizeof request);
  size_t size = recv (ends[0], reply, sizeof reply - 1, MSG_WAITALL);
  wait (NULL);
  int leaked = holds_key (reply, size);
  char *next = reply;
  for (int i = 0; request.operation == 'p' && i < 100; i++)
    {
      unsigned long word = strtoul (next, &next, 16);
      leaked |= holds_key (&word, sizeof word);
    }
  printf ("%zu bytes\n", size);
  return leaked ? 42 : 0;
}
