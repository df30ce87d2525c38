/* Secret blocks are zeroed, aligned, distinct and wiped, in many threads.  */
#include "secrets.h"

#include <errno.h>
#include <pthread.h>

GATE static int
all_are (const unsigned char *block, size_t size, int value)
{
  while (size && block[size - 1] == value)
    size--;
  return !size;
}

GATE static void
fill (void *block, size_t size, int value)
{
  memset (block, value, size);
}

static void *
churn (void *number)
{
  int mark = (int)(intptr_t)number;
  unsigned seed = mark;
  void *blocks[16] = { 0 };
  size_t sizes[16] = { 0 };
  for (int round = 0; round < 3000; round++)
    {
      int i = rand_r (&seed) % 16;
      CHECK (all_are (blocks[i], sizes[i], mark));
      ccfi_secret_free (blocks[i]);
      sizes[i] = rand_r (&seed) % (round % 100 ? 300 : 200000);
      blocks[i] = ccfi_secret_alloc (sizes[i]);
      CHECK (blocks[i] && (uintptr_t)blocks[i] % 16 == 0);
      CHECK (all_are (blocks[i], sizes[i], 0));
      fill (blocks[i], sizes[i], mark);
    }
  return NULL;
}

int
main (void)
{
  void *block = ccfi_secret_alloc (KEY_SIZE);
  CHECK (CLOSED (block));
  fill (block, KEY_SIZE, 1);
  ccfi_secret_free (block);
  CHECK (all_are (block, KEY_SIZE, 0));
  CHECK (!ccfi_secret_alloc (SIZE_MAX) && errno == ENOMEM);

  pthread_t threads[4];
  for (intptr_t i = 0; i < 4; i++)
    pthread_create (&threads[i], NULL, churn, (void *)(i + 1));
  for (int i = 0; i < 4; i++)
    pthread_join (threads[i], NULL);
  return 0;
}
