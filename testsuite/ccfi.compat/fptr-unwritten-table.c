/* GCC folds the loads from a static table that nothing writes.  */
/* { dg-options "-O2 -fno-lto" } */
#include "case.h"

void not_folded (void);

static int
identity (int n)
{
  return n;
}

static struct codec
{
  int (*encode) (int);
  int block_size;
} codec = { identity, 16 }, codecs[] = { { identity, 2 }, { identity, 4 } },
  written = { identity, 1 };

OPAQUE static void
overwrite (const struct codec *from)
{
  written = *from;
}

int
main (int argc, char **argv)
{
  (void)argv;
  struct codec copy = codec;
#ifdef __OPTIMIZE__
  if (codec.block_size % 2 || codecs[1].block_size != 4)
    not_folded ();
#endif
  overwrite (&copy);
  CHECK (codec.encode (1) + codecs[argc].encode (1) + written.encode (1) == 3);
  CHECK (written.block_size == 16);
}
