/* Has no attribute, and is protected by a list.  */
#include "secrets.h"

unsigned char key[KEY_SIZE];

struct context
{
  int (*step) (int);
  unsigned char schedule[KEY_SIZE];
};

static int
twice (int value)
{
  return 2 * value;
}

OPAQUE static struct context *
new_context (void)
{
  return HIDE ((struct context *)calloc (1, sizeof (struct context)));
}

OPAQUE static void *
new_aligned (void)
{
  return HIDE ((char *)aligned_alloc (1 << 16, 16));
}

static void
expand (struct context *context)
{
  make_key (key);
  memcpy (context->schedule, key, KEY_SIZE);
  context->step = twice;
}

static int
encrypt_byte (const struct context *context, int index)
{
  return HIDE (context)->step (context->schedule[index]);
}

int
main (int argc, char **argv)
{
  struct context *context = new_context ();
  CHECK ((uintptr_t)new_aligned () % (1 << 16) == 0);
  CHECK ((uintptr_t)new_aligned () % (1 << 16) == 0);
  expand (context);
  context = realloc (context, 100000);
  context = HIDE (realloc) (context, 200);
  HIDE (free) (new_context ());
  CHECK (encrypt_byte (context, 3) == 2 * key_byte (3));
  if (argc > 1 && *argv[1] == 'w')
    {
      puts ("ready");
      fflush (stdout);
      getchar ();
    }
  else if (argc > 1)
    printf ("%d\n", *HIDE (key) + HIDE (context)->schedule[0]);
  int exposed = key_in_memory ();
  free (context);
  return exposed;
}
