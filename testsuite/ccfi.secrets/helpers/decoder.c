/* Reads a key through a stream and a copy, to a block from its own pool.  */
#include "secrets.h"

#include <sys/wait.h>

static unsigned char pool[KEY_SIZE];

OPAQUE static void *
pool_malloc (size_t size)
{
  CHECK (size == sizeof pool);
  return pool;
}

static void
pool_free (void *block)
{
  CHECK (block == pool);
}

OPAQUE static unsigned char *
new_key (void)
{
  return HIDE ((unsigned char *)pool_malloc (KEY_SIZE));
}

/* free writes over the start of a block.  */
static unsigned char *
decode (int file, void (*release) (void *))
{
  FILE *stream = fdopen (file, "r");
  unsigned char *copy = HIDE ((unsigned char *)malloc (3000)) + KEY_SIZE;
  unsigned char *key = new_key ();
  CHECK (fread (copy, KEY_SIZE, 1, stream) == 1
	 && fread (copy, KEY_SIZE, 1, stream) == 1);
  memcpy (key, copy, KEY_SIZE);
  if (release)
    release (copy - KEY_SIZE);
  else
    free (copy - KEY_SIZE);
  CHECK (fclose (stream) == 0);
  return key;
}

static void
keep_output (const char *text)
{
  char *written;
  size_t size;
  FILE *stream = open_memstream (&written, &size);
  fputs (text, stream);
  CHECK (fclose (stream) == 0 && strcmp (written, text) == 0);
  CHECK ((stream = fopen ("/proc/self/exe", "rm")) && getc (stream) == 0x7f);
  CHECK (fclose (stream) == 0);
}

int
main (int argc, char **argv)
{
  int ends[2];
  CHECK (pipe (ends) == 0);
  if (fork () == 0)
    {
      unsigned char text[2 * KEY_SIZE] = { 0 };
      make_key (text + KEY_SIZE);
      _exit (write (ends[1], text, sizeof text) < 0);
    }
  wait (NULL);
  unsigned char *key = decode (ends[0], argc > 1 ? HIDE (free) : NULL);
  int exposed = key_in_memory ();
  keep_output (*argv);
  pool_free (key);
  return exposed;
}
