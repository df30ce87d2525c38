/* Variables, blocks, locals and the frames of stock callees are all out of
   reach, also while another thread uses them.  */
/* { dg-require-cpu ospke } */
#include "secrets.h"

#include <pthread.h>

static unsigned char key[KEY_SIZE + 1] SECRET;
static volatile int rounds, done;

GATE static int
use (unsigned char *block)
{
  char text[2 * KEY_SIZE];
  make_key (key);
  memcpy (block, key, KEY_SIZE);
  return snprintf (HIDE (text), sizeof text, "%-40.32s", block);
}

static void *
work (void *block)
{
  for (; !done; rounds++)
    CHECK (use (block) == 40);
  return NULL;
}

int
main (void)
{
  CHECK (!key_in_memory ());
  pthread_t thread;
  pthread_create (&thread, NULL, work, ccfi_secret_alloc (KEY_SIZE));
  while (!rounds)
    ;
  for (int i = 0; i < 3; i++)
    CHECK_HIDDEN (key_in_memory ());
  done = 1;
  pthread_join (thread, NULL);
  CHECK_HIDDEN (key_in_memory ());
  return 0;
}
