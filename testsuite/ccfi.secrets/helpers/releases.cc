/* Each way to resize or free a secret block, and to have a gate wipe an
   ordinary one.  */
#include "secrets.h"

#include <memory>

struct alignas (64) aligned
{
  unsigned char padding[KEY_SIZE], key[KEY_SIZE];
};

struct pool
{
  void *last = nullptr;

  void
  take_back (void *block)
  {
    last = block;
  }
};

static const struct
{
  void *(*resize) (void *, size_t);
  void (*release) (void *);
} table = { realloc, free };

OPAQUE static void *
new_block ()
{
  return HIDE ((char *)malloc (KEY_SIZE));
}

OPAQUE static aligned *
new_object ()
{
  return HIDE (new aligned);
}

static void
use_and_free ()
{
  auto *object = HIDE (new aligned);
  make_key (object->key);
  delete object;
  auto *array = HIDE (new unsigned char[1000]);
  make_key (array + KEY_SIZE);
  delete[] array;
  std::unique_ptr<unsigned char, void (*) (void *)> block (
      (unsigned char *)malloc (500), free);
  make_key (block.get () + KEY_SIZE);
}

int
main ()
{
  table.release (table.resize (new_block (), 1000));
  void (*release) (void *) = free;
  release (new_block ());
  void *block = HIDE (reallocarray) (new_block (), 10, 10);
  size_t half = *HIDE (new size_t (SIZE_MAX / 2 + 1));
  CHECK (!reallocarray (block, half, 2));
  free (block);
  delete new_object ();
  pool blocks;
  blocks.take_back (new_block ());
  CHECK (readable (blocks.last));
  use_and_free ();
  return key_in_memory ();
}
